-- Every name and xref of each node, for nodes.sql. Needs identity.sql.

-- Hetionet keeps its ids, and takes synonyms from the dictionary entries that they are made of.
CREATE TABLE lenders AS
WITH own AS (
    SELECT node, xref FROM links JOIN numbered USING (id) WHERE contains(links.id, '::')
), entries AS (
    SELECT node, xref AS id FROM own
    UNION
    SELECT node, alias FROM own JOIN gene_numbers ON agreed AND gene_numbers.id = xref
)
FROM entries SEMI JOIN (FROM concepts WHERE origin = Origin.DICTIONARY) USING (id);

-- A MeSH or OMIM id that stays apart, and has no name, is called after the one concept that lists it.
CREATE TABLE namesakes AS
SELECT links.id, xref, node FROM links JOIN numbered ON numbered.id = xref
WHERE scheme IN ('MESH', 'OMIM')
QUALIFY count(*) OVER (PARTITION BY xref ORDER BY scheme_of(links.id) <> 'CUI') = 1;

-- The name with the lowest `place` is the node's. Among headings and mentions, those of its own id
-- come first. A foreign name is a last resort, and no synonym.
CREATE VIEW node_names AS
SELECT node, name, rows, rank <> NameRank.FOREIGN AS is_synonym,
    (4 * if(rank = NameRank.HEADING, NameRank.MENTION, rank) + 2 * (alias <> aliases.id)::INT
        + (rank = NameRank.MENTION)::INT)::TINYINT AS place
FROM names JOIN aliases ON alias = names.id
UNION ALL
SELECT node, name, rows, true, 4 * NameRank.SYNONYM + 2 FROM names JOIN lenders USING (id)
UNION ALL
SELECT node, name || ' (' || xref || ')', rows, false, 100 + abs(rank) FROM names JOIN namesakes USING (id)
WHERE rank < NameRank.MENTION;

CREATE VIEW node_xrefs AS
WITH listed AS (SELECT node, xref FROM xrefs JOIN aliases ON alias = xrefs.id)
FROM listed
UNION ALL
SELECT node, id FROM listed JOIN successors ON alias = xref
UNION ALL
SELECT node, alias FROM other_ids;

CREATE TABLE generics AS
SELECT DISTINCT node FROM concepts JOIN aliases ON alias = concepts.id WHERE generic;

CREATE MACRO in_batch(node) AS true;
