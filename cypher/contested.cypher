// The claims about $concept that some papers state and others deny.
// Those whose weaker side has the most papers come first.
// :param {"concept": "aspirin", "limit": 20}
// defaults: {"limit": 20}
MATCH (c:Concept) WHERE c.id = $concept OR c.name = $concept
WITH c
MATCH (c)-[r]-()
WHERE r.against > 0 AND NOT r.negated
WITH DISTINCT r
WITH r, startNode(r) AS s, endNode(r) AS o
ORDER BY CASE WHEN r.against < r.support THEN r.against ELSE r.support END DESC,
  r.support + r.against DESC, type(r), s.id, o.id
LIMIT toInteger($limit)
RETURN s.id AS subject, s.name AS subject_name, type(r) AS predicate,
  o.id AS object, o.name AS object_name,
  r.support AS support, r.against AS against
