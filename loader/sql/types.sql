-- Each concept's types, from the best origin that gives any. Needs `aliases` and `type_lists`.
-- `leading` decides the group: the declared types, or else those most often stated in claims.
CREATE OR REPLACE TABLE typed AS
WITH told AS (
    SELECT id AS alias, types AS text, origin, 0 AS rows, true AS declared FROM concepts
    UNION ALL
    SELECT id, type, 2, rows, false FROM arguments
), counted AS (
    SELECT id, type_lists.type, origin, sum(rows) AS rows, bool_or(declared) AS declared
    FROM told JOIN type_lists USING (text) JOIN aliases USING (alias)
    GROUP BY id, type_lists.type, origin
    QUALIFY origin = min(origin) OVER (PARTITION BY id)
), marked AS (
    SELECT *, rows = max(rows) OVER (PARTITION BY id) AS leads FROM counted
)
SELECT id, min(origin) AS origin, list_sort(list(type)) AS types,
    list_sort(list(type) FILTER (leads)) AS leading_types,
    coalesce(list_sort(list(type) FILTER (declared)), []) AS declared_types,
    bool_or(type = 'gngm' AND (origin < 2 OR rows > 0)) AS is_gene
FROM marked GROUP BY id;
