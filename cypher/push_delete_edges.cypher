// For a push that replaces a build: delete up to $limit edges, from the subject $start on.
MATCH (s:Concept) WHERE s.id >= $start
WITH s, s.id AS subject ORDER BY subject
MATCH (s)-[r]->(:Concept)
WITH subject, r LIMIT $limit
DELETE r
RETURN count(*) AS rows, max(subject) AS last
