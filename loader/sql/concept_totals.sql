-- Each concept's types and edges, and how many papers name it in a claim.
SELECT id, types, degree, coalesce(papers, 0) AS papers
FROM traits JOIN degrees USING (node) LEFT JOIN (
    SELECT node, count(*) AS papers
    FROM (SELECT subject AS node, pmid FROM staged UNION SELECT object, pmid FROM staged)
    WHERE pmid IS NOT NULL GROUP BY node
) USING (node)
ORDER BY id
