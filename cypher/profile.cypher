// What is known of $concept: its edges, counted by predicate and by the other end's group.
// :param {"concept": "cisplatin", "limit": 20}
// defaults: {"limit": 20}
MATCH (c:Concept) WHERE c.id = $concept OR c.name = $concept
WITH c
MATCH (c)-[r]-(n)
RETURN CASE startNode(r) WHEN c THEN 'subject' ELSE 'object' END AS role, type(r) AS predicate,
  [label IN labels(n) WHERE label <> 'Concept'][0] AS group, count(*) AS edges
ORDER BY edges DESC, predicate, role, group
LIMIT toInteger($limit)
