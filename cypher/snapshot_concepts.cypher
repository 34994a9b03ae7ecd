// Every concept, for the snapshot.
// kind: internal
MATCH (c:Concept)
RETURN id(c) AS node, c.id AS id, c.name AS name, c.types AS types,
  [label IN labels(c) WHERE label <> 'Concept'][0] AS group, c.generic AS generic
