-- The latest of each repeated verdict, numbered from the earliest. Needs `verdict_tables`.
-- A verdict with no date was given on the day of its load.
CREATE TABLE rulings AS
WITH ordered AS (
    SELECT file, line, subject, predicate, object, pmid, rejected, row_number() OVER (
        ORDER BY coalesce(date, day), turn, line, pmid
    ) AS position
    FROM verdicts JOIN verdict_tables USING (part)
)
SELECT *, predicate IN $symmetric AS is_symmetric FROM ordered
QUALIFY position = max(position) OVER (PARTITION BY subject, predicate, object, pmid)
