-- The edges of one shard of subjects, under the importer's headings.
-- A paper is packed as year and PMID in one number, so that one sort orders both lists.
WITH grouped AS (
    SELECT subject, predicate, object,
        list_sort(list_distinct(list(coalesce(year, 9999)::BIGINT << 32 | pmid))) AS papers,
        coalesce(sum("count") FILTER (pmid IS NULL), 0) AS paperless,
        sum("count") AS mentions, min(year) AS first_year,
        list_sort(list_distinct(list(part))) AS parts
    FROM shard GROUP BY ALL
), edges AS MATERIALIZED (
    SELECT *, len(papers) + paperless AS support, starts_with(predicate, 'NEG_') AS negated
    FROM grouped
), origins AS (
    SELECT held.parts, array_to_string(list_sort(list_distinct(list(source))), ',') AS source,
        bool_or(curated) AS curated
    FROM (SELECT parts, unnest(parts) AS part FROM (SELECT DISTINCT parts FROM edges)) AS held
    JOIN parts AS known USING (part) GROUP BY held.parts
), denials AS (
    SELECT subject, predicate[5:] AS predicate, object, support AS against FROM edges WHERE negated
)
SELECT subject::BIGINT AS ":START_ID", object::BIGINT AS ":END_ID", predicate AS ":TYPE",
    support::BIGINT AS "support:long", coalesce(against, 0)::BIGINT AS "against:long",
    mentions::BIGINT AS "mentions:long",
    [(paper & 4294967295)::INTEGER FOR paper IN papers] AS "pmids:int[]",
    [(paper >> 32)::INTEGER FOR paper IN papers IF paper >> 32 < 9999] AS "years:int[]",
    first_year::INTEGER AS "first_year:int", negated AS "negated:boolean",
    curated AS "curated:boolean", source AS "source:string"
FROM edges JOIN origins USING (parts) LEFT JOIN denials USING (subject, predicate, object)
ORDER BY subject, predicate, object
