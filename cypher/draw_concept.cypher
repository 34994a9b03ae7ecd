// For Browser: draw the best supported edges of $concept.
// :param {"concept": "fish oil", "limit": 25}
// defaults: {"limit": 25}
MATCH (c:Concept) WHERE c.id = $concept OR c.name = $concept
OPTIONAL MATCH (c)-[r]-(n)
RETURN c, r, n ORDER BY r.support DESC, n.id, type(r)
LIMIT toInteger($limit)
