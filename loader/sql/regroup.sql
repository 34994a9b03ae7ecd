-- A table may list types of several groups for one concept, as SemMedDB exports do (AIDS is dsyn,
-- gngm, virs...). Of those groups, take the one whose undoubted members use predicates most like it.
-- Needs `traits`, and `doubtful_kinds`: the groups that each kind could be in.
CREATE TABLE options AS
SELECT id, doubtful_kinds.label FROM described JOIN doubtful_kinds USING (kind);

CREATE TABLE roles AS
WITH sides AS (
    SELECT part, subject AS key, predicate || '>' AS role, "count" FROM claims
    UNION ALL
    SELECT part, object, '>' || predicate, "count" FROM claims
)
SELECT aliases.id, role, sum("count") AS rows
FROM sides JOIN arguments USING (part, key) JOIN aliases ON alias = arguments.id
GROUP BY ALL;

CREATE TABLE likeliest AS
WITH usual AS (
    SELECT label, role, sum(rows) AS rows
    FROM roles JOIN traits USING (id) ANTI JOIN options USING (id) GROUP BY ALL
), totals AS (
    SELECT label, sum(rows) + (SELECT count(DISTINCT role) FROM roles) AS rows FROM usual GROUP BY label
), scored AS (
    SELECT id, label, round(sum(roles.rows * ln((coalesce(usual.rows, 0) + 1) / totals.rows)), 6) AS score
    FROM options JOIN totals USING (label) JOIN roles USING (id) LEFT JOIN usual USING (label, role)
    GROUP BY ALL
)
-- The vote stands if its own group has no undoubted member to compare with.
SELECT id, arg_max(label, (score, label)) AS label FROM scored
WHERE id IN (SELECT id FROM scored JOIN traits USING (id, label)) GROUP BY id;

UPDATE described SET label = likeliest.label FROM likeliest WHERE described.id = likeliest.id;
