// The edges of the concept with id $concept, or those between it and $other, best supported first.
// defaults: {"other": null, "limit": 20}
MATCH (c:Concept {id: $concept})
CALL (c) {
  WITH c WHERE $other IS NULL
  MATCH (c)-[r]-() RETURN r
  UNION ALL
  MATCH (other:Concept {id: $other})
  WITH c, other
  MATCH (c)-[r]-(other) RETURN r
}
WITH r, startNode(r) AS s, endNode(r) AS o
ORDER BY r.support DESC, type(r), s.id, o.id
LIMIT $limit
RETURN s.id AS subject, s.name AS subject_name, type(r) AS predicate,
  o.id AS object, o.name AS object_name,
  r.support AS support, r.against AS against, r.first_year AS first_year, r.source AS source
