-- Every claim between numbered concepts, with its paper's year.
-- `902|903` gives a row for each gene; only the first is `counted` in totals.
WITH ends AS (
    SELECT *, node = min(node) OVER (PARTITION BY part, key) AS is_first
    FROM (SELECT DISTINCT part, key, node FROM arguments JOIN aliases ON alias = arguments.id)
), years AS (
    SELECT pmid, min(year) AS year FROM papers GROUP BY pmid
)
SELECT s.node AS subject, predicate, o.node AS object, claims.pmid,
    coalesce(years.year, claims.year) AS year, claims.count, claims.part,
    s.is_first AND o.is_first AS counted, s.node % $shards AS shard
FROM claims
JOIN ends AS s ON s.part = claims.part AND s.key = claims.subject
JOIN ends AS o ON o.part = claims.part AND o.key = claims.object
LEFT JOIN years ON years.pmid = claims.pmid
ANTI JOIN struck ON (struck.subject, struck.predicate, struck.object) = (s.node, claims.predicate, o.node)
    AND struck.pmid IS NOT DISTINCT FROM claims.pmid
