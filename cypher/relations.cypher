// The edges of the concept with id $concept, or those between it and $other, best supported first.
// With a driver or Browser, either may be a list. The other parameters are the filter's; $hidden lists far ends.
// :param {"concept": "fish oil", "other": null, "limit": 20, "until": null, "curated": true, "min_support": 1, "predicates": [], "hidden": []}
// defaults: {"other": null, "limit": 20, "until": null, "curated": true, "min_support": 1, "predicates": [], "hidden": []}
WITH COLLECT { MATCH (c:Concept) WHERE c.id IN [] + $concept RETURN c } AS own,
  COLLECT { MATCH (c:Concept) WHERE c.id IN [] + $other RETURN c } AS others,
  COLLECT { MATCH (c:Concept) WHERE c.id IN $hidden RETURN c } AS hidden
UNWIND own AS c
CALL (c, others) {
  WITH c, others WHERE $other IS NULL OR size(others) > 1
  MATCH (c)-[r]-(far) WHERE $other IS NULL OR far IN others
  RETURN r, far
  UNION ALL
  WITH c, others[0] AS far WHERE size(others) = 1
  MATCH (c)-[r]-(far) RETURN r, far
}
WITH r WHERE (startNode(r) = c OR NOT far IN own) AND NOT far IN hidden
  AND ($predicates = [] OR type(r) IN $predicates)
WITH r, CASE
  WHEN $until IS NULL THEN CASE WHEN $curated OR NOT r.curated THEN r.support ELSE size(r.pmids) END
  WHEN r.years[0] <= toInteger($until) THEN size([year IN r.years WHERE year <= toInteger($until)])
  WHEN r.first_year <= toInteger($until) THEN 1
END AS support
WHERE support > 0 AND support >= $min_support
WITH r, support, startNode(r) AS s, endNode(r) AS o
ORDER BY support DESC, type(r), s.id, o.id
LIMIT toInteger($limit)
RETURN s.id AS subject, s.name AS subject_name, type(r) AS predicate,
  o.id AS object, o.name AS object_name, support,
  CASE WHEN r.against = 0 OR $until IS NULL THEN r.against ELSE coalesce(COLLECT {
    MATCH (s)-[denial]->(o) WHERE type(denial) = 'NEG_' + type(r) AND denial.first_year <= toInteger($until)
    RETURN 1 + size([year IN denial.years[1..] WHERE year <= toInteger($until)])
  }[0], 0) END AS against,
  r.first_year AS first_year, r.source AS source
