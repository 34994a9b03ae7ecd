// The concepts with the ids $ids.
// :param {"ids": ["fish oil"]}
// kind: internal
MATCH (c:Concept) WHERE c.id IN $ids
RETURN c.id AS id, c.name AS name, c.types AS types,
  [label IN labels(c) WHERE label <> 'Concept'][0] AS group, c.degree AS degree
