// Concepts for $text, best first. $search is the same text in Lucene's syntax.
// `matched` is 0 for an id, 1 a name, 2 an xref, 3 a synonym, 4 a name that fits the regular
// expression $initials, 5 part of a name, 6 a name or synonym of about its length, and 7 the rest.
// :param {"text": "fish oil", "search": null, "initials": null, "worst": 7, "type": null, "group": null, "limit": 20}
// defaults: {"search": null, "initials": null, "worst": 7, "type": null, "group": null, "limit": 20}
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
  WHEN c.name =~ $initials THEN 4
  WHEN toLower(c.name) CONTAINS text THEN 5
  WHEN any(name IN c.synonyms + c.name WHERE abs(size(name) - size(text)) <= 2) THEN 6
  ELSE 7
END AS matched
WHERE matched <= $worst
  AND (coalesce($type, $group) IS NULL OR $group IN labels(c)
    OR any(type IN c.types WHERE toLower(type) = $type))
RETURN c.id AS id, c.name AS name, c.types AS types,
  [label IN labels(c) WHERE label <> 'Concept'][0] AS group, c.degree AS degree, matched
ORDER BY matched, degree DESC, id
LIMIT toInteger($limit)
