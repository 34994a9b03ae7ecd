// For a push: the concepts whose id comes after $after, in order, as [id, labels, properties].
// defaults: {"after": ""}
MATCH (c:Concept) WHERE c.id > $after
WITH c ORDER BY c.id
RETURN [c.id, labels(c), properties(c)] AS concept
