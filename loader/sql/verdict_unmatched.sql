-- The verdicts that match no claim, each with the reason.
WITH known AS (
    SELECT text, min(choices) AS choices
    FROM verdict_members JOIN verdict_meanings USING (member) GROUP BY text
), tried AS (
    SELECT position, bool_or(matches AND meant) AS matched, bool_or(matches) AS doubtful,
        bool_or(meant) AS meant, bool_or(judged.one IS NOT NULL) AS stated
    FROM verdict_targets
    LEFT JOIN (SELECT DISTINCT one, predicate, other FROM judged_claims) AS judged
        USING (one, predicate, other)
    GROUP BY position
)
SELECT file, line, subject, predicate, object, pmid, if(rejected, 'reject', 'accept') AS verdict,
    CASE
        WHEN s.text IS NULL THEN 'no concept has the subject as its id or name'
        WHEN o.text IS NULL THEN 'no concept has the object as its id or name'
        WHEN doubtful OR NOT coalesce(meant OR stated, false)
            THEN 'a name is ambiguous, so give its id'
        WHEN stated AND pmid = 0 THEN 'every claim of this edge names a paper'
        WHEN stated THEN 'this edge has no claim from this paper'
        ELSE 'no source states this edge'
    END AS reason
FROM rulings LEFT JOIN tried USING (position)
LEFT JOIN known AS s ON s.text = subject LEFT JOIN known AS o ON o.text = object
WHERE NOT coalesce(matched, false)
ORDER BY position
