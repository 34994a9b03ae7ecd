-- The concepts that are `in_batch`, under the importer's headings. Needs labels.sql and `degrees`.
WITH spelled AS (
    SELECT node, name, place, is_synonym, sum(rows) AS rows
    FROM node_names WHERE in_batch(node) GROUP BY ALL
), named AS (
    SELECT node, arg_min(name, (place, -rows, name)) AS name,
        list_sort(list_distinct(list(name) FILTER (is_synonym))) AS names
    FROM spelled GROUP BY node
), linked AS (
    SELECT node, list_sort(list_distinct(list(xref))) AS xrefs
    FROM node_xrefs WHERE in_batch(node) GROUP BY node
)
SELECT node::BIGINT AS ":ID", 'Concept;' || label AS ":LABEL", id AS "id:string",
    coalesce(name, id) AS "name:string",
    [other FOR other IN coalesce(names, []) IF other <> name] AS "synonyms:string[]",
    types AS "types:string[]",
    [xref FOR xref IN coalesce(xrefs, []) IF xref <> id] AS "xrefs:string[]",
    generics.node IS NOT NULL AS "generic:boolean", degree::INTEGER AS "degree:int"
FROM traits JOIN degrees USING (node)
LEFT JOIN named USING (node) LEFT JOIN linked USING (node) LEFT JOIN generics USING (node)
WHERE in_batch(node)
ORDER BY node
