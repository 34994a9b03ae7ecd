-- Put each id in its current form, before any are matched.
CREATE MACRO scheme_of(id) AS
    CASE WHEN regexp_full_match(id, 'C[A-Z]?\d+') THEN 'CUI' ELSE split_part(id, ':', 1) END;

-- A merged id has a successor if all its merges end at one id. Within a release they take one step.
CREATE TABLE successors AS
WITH RECURSIVE steps AS MATERIALIZED (
    SELECT DISTINCT id, successor FROM retired WHERE merged AND id <> successor
), followed AS (
    SELECT id, successor, 1 AS taken FROM steps
    UNION
    SELECT followed.id, steps.successor, taken + 1
    FROM followed JOIN steps ON steps.id = followed.successor WHERE taken < 8
)
SELECT id AS alias, min(successor) AS id
FROM (FROM followed ANTI JOIN steps ON steps.id = followed.successor)
GROUP BY 1 HAVING min(successor) = max(successor);

-- HGNC and NCBI each give the other's number for a gene.
CREATE TABLE gene_numbers AS
SELECT *, count(*) OVER (PARTITION BY alias) = 1 AND count(*) OVER (PARTITION BY id) = 1 AS agreed
FROM (
    SELECT id AS alias, xref AS id FROM xrefs WHERE xrefs.id LIKE 'HGNC:%' AND xref LIKE 'NCBIGene:%'
    UNION
    SELECT xref, id FROM xrefs WHERE id LIKE 'NCBIGene:%' AND xref LIKE 'HGNC:%'
);

CREATE VIEW renames AS FROM successors UNION ALL SELECT alias, id FROM gene_numbers WHERE agreed;

-- The ids that make concepts. MRSTY makes none beside MRCONSO, of which --sab may have read a part.
CREATE TABLE used AS
WITH given AS (
    SELECT id AS alias FROM arguments
    UNION ALL
    SELECT id FROM concepts WHERE origin = Origin.TABLE OR (origin = Origin.UMLS AND types IS NULL)
    UNION ALL
    SELECT id FROM concepts WHERE origin = Origin.UMLS
        AND NOT EXISTS (FROM concepts WHERE origin = Origin.UMLS AND types IS NULL)
)
SELECT DISTINCT coalesce(id, alias) AS id FROM given LEFT JOIN renames USING (alias);

-- The xrefs between current ids. `scheme` is that of the xref as it was given.
CREATE TABLE links AS
SELECT DISTINCT coalesce(own.id, xrefs.id) AS id, coalesce(other.id, xref) AS xref,
    scheme_of(xref) AS scheme
FROM xrefs
LEFT JOIN renames AS own ON own.alias = xrefs.id
LEFT JOIN renames AS other ON other.alias = xref
WHERE scheme_of(xref) IN ('CUI', 'MESH', 'OMIM', 'DOID', 'HGNC', 'NCBIGene');

-- The ids whose types a match may depend on.
CREATE TABLE candidates AS
WITH linked AS MATERIALIZED (FROM used SEMI JOIN (SELECT unnest([id, xref]) AS id FROM links) USING (id))
SELECT id AS alias, id AS concept FROM linked
UNION ALL
SELECT alias, id FROM renames SEMI JOIN linked USING (id);
