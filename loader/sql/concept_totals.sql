-- Each concept's types and edges, and how many papers name it in a claim.
SELECT id, types, degree, papers FROM traits JOIN degrees USING (node) ORDER BY id
