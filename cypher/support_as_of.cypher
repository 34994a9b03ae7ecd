// The claims about $concept as they stood at the end of $year, or only those with $other.
// Undated papers do not count. An edge with a first year but no dated paper counts as one.
// :param {"concept": "bladder cancer", "year": 2010, "other": null, "limit": 20}
// defaults: {"other": null, "limit": 20}
MATCH (c:Concept) WHERE c.id = $concept OR c.name = $concept
WITH c
MATCH (c)-[r]-(n)
WHERE r.first_year <= $year AND ($other IS NULL OR n.id = $other OR n.name = $other)
WITH DISTINCT r
WITH r, startNode(r) AS s, endNode(r) AS o, size([year IN r.years WHERE year <= $year]) AS papers
WITH r, s, o, CASE papers WHEN 0 THEN 1 ELSE papers END AS support
ORDER BY support DESC, type(r), s.id, o.id
LIMIT toInteger($limit)
RETURN s.id AS subject, s.name AS subject_name, type(r) AS predicate,
  o.id AS object, o.name AS object_name,
  support, r.support AS support_now, r.first_year AS first_year
