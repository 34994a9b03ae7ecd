-- For each group, the rows of each predicate that name one of its concepts.
WITH pairs AS (
    SELECT predicate, s.label AS one, o.label AS other, sum("count") AS rows
    FROM staged JOIN traits AS s ON s.node = subject JOIN traits AS o ON o.node = object
    WHERE counted GROUP BY ALL
)
SELECT label, predicate, sum(rows)::BIGINT AS rows
FROM (SELECT unnest(list_distinct([one, other])) AS label, predicate, rows FROM pairs)
GROUP BY ALL ORDER BY ALL
