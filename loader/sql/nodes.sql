-- The concepts, under the importer's headings. A foreign name (rank 4) is only a last resort.
WITH spelled AS (
    SELECT aliases.id, name, rank, alias <> aliases.id AS borrowed, sum(rows) AS rows
    FROM names JOIN aliases ON alias = names.id GROUP BY ALL
), named AS (
    SELECT id, arg_min(name, (rank, borrowed, -rows, name)) AS name,
        list_sort(list_distinct(list(name) FILTER (rank < 4))) AS names
    FROM spelled GROUP BY id
), linked AS (
    SELECT aliases.id, list_sort(list_distinct(list(xref))) AS xrefs
    FROM xrefs JOIN aliases ON alias = xrefs.id GROUP BY aliases.id
), generics AS (
    SELECT DISTINCT aliases.id FROM concepts JOIN aliases ON alias = concepts.id WHERE generic
)
SELECT node::BIGINT AS ":ID", 'Concept;' || label AS ":LABEL", id AS "id:string",
    coalesce(name, id) AS "name:string",
    [other FOR other IN coalesce(names, []) IF other <> name] AS "synonyms:string[]",
    types AS "types:string[]", coalesce(xrefs, []) AS "xrefs:string[]",
    generics.id IS NOT NULL AS "generic:boolean", degree::INTEGER AS "degree:int"
FROM traits JOIN degrees USING (node)
LEFT JOIN named USING (id) LEFT JOIN linked USING (id) LEFT JOIN generics USING (id)
ORDER BY node
