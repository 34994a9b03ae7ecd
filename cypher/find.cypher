// Concepts for $text, best first. $search is the same text in Lucene's syntax.
// `matched` is 0 for an id, 1 a name, 2 an xref, 3 a synonym, 4 part of a name and 5 part of another field.
// defaults: {"search": null, "worst": 5, "type": null, "group": null, "limit": 20}
CALL () {
  MATCH (c:Concept {id: $text}) RETURN c
  UNION
  MATCH (c:Concept {name: $text}) RETURN c
  UNION
  CALL db.index.fulltext.queryNodes('concept_text', coalesce($search, $text)) YIELD node AS c
  RETURN c
}
WITH c, toLower($text) AS text
WITH c, CASE
  WHEN c.id = $text THEN 0
  WHEN text IN [toLower(c.name), toLower(c.id)] THEN 1
  WHEN any(xref IN c.xrefs WHERE toLower(xref) = text) THEN 2
  WHEN any(synonym IN c.synonyms WHERE toLower(synonym) = text) THEN 3
  WHEN toLower(c.name) CONTAINS text THEN 4
  ELSE 5
END AS matched
WHERE matched <= $worst
  AND (coalesce($type, $group) IS NULL OR $group IN labels(c)
    OR any(type IN c.types WHERE toLower(type) = $type))
RETURN c.id AS id, c.name AS name, c.types AS types,
  [label IN labels(c) WHERE label <> 'Concept'][0] AS group, c.degree AS degree, matched
ORDER BY matched, degree DESC, id
LIMIT $limit
