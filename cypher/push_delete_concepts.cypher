// For a push that replaces a build: delete up to $limit concepts, from the id $start on.
MATCH (c:Concept) WHERE c.id >= $start
WITH c, c.id AS id ORDER BY id LIMIT $limit
DELETE c
RETURN count(*) AS rows, max(id) AS last
