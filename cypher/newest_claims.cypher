// The claims about $concept that were first made most recently.
// :param {"concept": "bladder cancer", "min_support": 1, "limit": 20}
// defaults: {"min_support": 1, "limit": 20}
MATCH (c:Concept) WHERE c.id = $concept OR c.name = $concept
WITH c
MATCH (c)-[r]-()
WHERE r.first_year IS NOT NULL AND r.support >= $min_support
WITH DISTINCT r
WITH r, startNode(r) AS s, endNode(r) AS o
ORDER BY r.first_year DESC, r.support DESC, type(r), s.id, o.id
LIMIT toInteger($limit)
RETURN s.id AS subject, s.name AS subject_name, type(r) AS predicate,
  o.id AS object, o.name AS object_name,
  r.first_year AS first_year, r.support AS support, r.pmids[..3] AS first_pmids
