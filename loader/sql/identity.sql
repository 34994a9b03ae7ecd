-- Decide which ids are one concept. Needs renames.sql, and `typed` for its candidates.
-- Leaves `aliases`, and `numbered`: each concept's id and node.
CREATE TABLE sorts AS
SELECT concept AS id, label, is_gene, origin FROM typed JOIN kinds USING (kind);

-- The offers to join a concept that are one-to-one: no other is as direct, for the alias or for the
-- concept. A concept takes one alias of each `family`.
CREATE MACRO one_to_one(offers) AS TABLE
WITH best AS (
    SELECT alias, id, family, min(distance) AS distance, bool_or(compatible) AS compatible
    FROM query_table(offers) GROUP BY ALL
), weighed AS (
    SELECT *, count(*) OVER (PARTITION BY id, family ORDER BY distance) AS suitors FROM best
)
SELECT alias, id FROM weighed WHERE compatible
QUALIFY count(*) OVER (PARTITION BY alias ORDER BY distance) = 1 AND suitors = 1;

-- A MeSH or OMIM id joins the CUI of its main heading, unless claims put it in another group.
-- A gene joins the CUI of its HGNC code, or else a CUI typed gngm that SemRep pairs it with.
CREATE TABLE cui_offers AS
WITH pairs AS (
    SELECT xref AS alias, links.id, scheme, coalesce(cui.is_gene, false) AS is_gene,
        coalesce(cui.label, 'Other') AS own,
        if(other.origin < Origin.DICTIONARY, other.label, 'Other') AS stated
    FROM links
    LEFT JOIN sorts AS cui ON cui.id = links.id
    LEFT JOIN sorts AS other ON other.id = xref
    WHERE scheme_of(links.id) = 'CUI'
)
SELECT alias, id, if(scheme = 'HGNC', 'NCBIGene', scheme) AS family,
    CASE scheme WHEN 'NCBIGene' THEN 2 WHEN 'HGNC' THEN if(is_gene, 0, 1) ELSE 0 END AS distance,
    CASE scheme WHEN 'NCBIGene' THEN is_gene AND own = 'Gene'
        WHEN 'HGNC' THEN own IN ('Gene', 'Other')
        ELSE own = stated OR 'Other' IN (own, stated)
            OR (own IN ('Gene', 'Chemical') AND stated IN ('Gene', 'Chemical'))
    END AS compatible
FROM pairs;

CREATE TABLE merges AS FROM one_to_one('cui_offers');

-- A DOID joins one concept, so it never ties a MeSH id to a CUI. OMIM often means a narrower thing,
-- and serves only a disease that MeSH lacks.
CREATE TABLE disease_offers AS
WITH listed AS (
    SELECT links.id AS alias, coalesce(merges.id, xref) AS id, xref, scheme,
        count(*) OVER (PARTITION BY links.id, scheme) = 1 AND count(*) OVER (PARTITION BY xref) = 1 AS sole,
        bool_or(scheme = 'MESH') OVER (PARTITION BY links.id) AS in_mesh
    FROM links LEFT JOIN merges ON merges.alias = xref
    WHERE links.id LIKE 'DOID:%'
)
SELECT alias, listed.id, sole, 'DOID' AS family,
    list_position(['CUI', 'MESH', 'OMIM'], scheme) AS distance,
    list_has_all(['Disorder', 'Phenotype', 'Other'], [own.label, other.label]) AS compatible
FROM listed
SEMI JOIN used ON used.id = listed.id
LEFT JOIN sorts AS own ON own.id = alias
LEFT JOIN sorts AS other ON other.id = listed.id
WHERE scheme <> 'OMIM' OR (listed.id = xref AND NOT in_mesh);

CREATE VIEW sole_disease_offers AS FROM disease_offers WHERE sole;
INSERT INTO merges FROM one_to_one('sole_disease_offers');

-- No concept that is joined joins another, so no merge leads on to a second.
CREATE TABLE numbered AS
SELECT id, (row_number() OVER (ORDER BY id) - 1)::INTEGER AS node
FROM used ANTI JOIN merges ON merges.alias = used.id;

CREATE TABLE other_ids AS
WITH moved AS (
    FROM merges
    UNION ALL
    SELECT renames.alias, coalesce(merges.id, renames.id)
    FROM renames LEFT JOIN merges ON merges.alias = renames.id
)
SELECT alias, id, node FROM moved JOIN numbered USING (id);

CREATE VIEW aliases AS SELECT id AS alias, id, node FROM numbered UNION ALL FROM other_ids;

-- What merge_notes reports: the ids in use that had an offer, and stay apart.
CREATE TABLE apart AS
WITH offered AS (
    SELECT alias, family FROM cui_offers
    UNION SELECT alias, family FROM disease_offers
    UNION SELECT unnest([alias, id]), 'HGNC' FROM gene_numbers WHERE NOT agreed
)
FROM offered SEMI JOIN numbered ON numbered.id = offered.alias;
