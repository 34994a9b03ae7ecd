-- Decide which ids are one concept. Needs `traits` for the ids as given; leaves `aliases`.

-- An id may join a CUI that has it as an xref: a gene's number joins a CUI typed gngm,
-- and a MeSH id joins the CUI of its main heading, unless their groups disagree.
CREATE TABLE matches AS
SELECT DISTINCT xrefs.xref AS alias, xrefs.id,
    CASE WHEN alias LIKE 'NCBIGene:%' THEN cui.is_gene AND cui.label = 'Gene'
        ELSE cui.label = other.label OR 'Other' IN (cui.label, other.label)
            OR (cui.label IN ('Gene', 'Chemical') AND other.label IN ('Gene', 'Chemical'))
    END AS compatible
FROM xrefs
JOIN traits AS cui ON cui.id = xrefs.id
JOIN traits AS other ON other.id = xrefs.xref
WHERE regexp_full_match(xrefs.id, 'C[A-Z]?\d+') AND regexp_matches(xrefs.xref, '^(NCBIGene|MESH):');

-- One-to-one only. An alias is never a CUI, so no merge leads on to another.
CREATE TABLE merges AS
WITH sole_xrefs AS (
    SELECT id, any_value(xref) AS alias FROM xrefs SEMI JOIN matches USING (id)
    GROUP BY id, split_part(xref, ':', 1) HAVING count(DISTINCT xref) = 1
)
FROM (SELECT alias, any_value(id) AS id FROM matches WHERE compatible GROUP BY alias HAVING count(*) = 1)
SEMI JOIN sole_xrefs USING (id, alias);

CREATE OR REPLACE TABLE aliases AS
SELECT alias, coalesce(merges.id, alias) AS id,
    (dense_rank() OVER (ORDER BY coalesce(merges.id, alias)) - 1)::INTEGER AS node
FROM aliases LEFT JOIN merges USING (alias)
ORDER BY alias;
