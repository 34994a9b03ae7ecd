// What $drug treats, according to any source.
// It reads TREATS and its curated twins. `support` is that of the best supported edge.
// :param {"drug": "cisplatin", "limit": 20}
// defaults: {"limit": 20}
MATCH (drug:Concept) WHERE drug.id = $drug OR drug.name = $drug
WITH drug
MATCH (drug)-[r:TREATS|MAY_TREAT|REGIMEN_HAS_ACCEPTED_USE_FOR_DISEASE|NEG_TREATS]->(disease)
WITH disease, r ORDER BY type(r)
WITH disease, collect(CASE WHEN NOT r.negated THEN r END) AS claims,
  max(CASE WHEN r.negated THEN 0 ELSE r.support END) AS support,
  max(CASE WHEN r.negated THEN r.support ELSE 0 END) AS against
WHERE claims <> []
WITH disease, claims, support, against
ORDER BY support DESC, size(claims) DESC, disease.id
LIMIT toInteger($limit)
RETURN disease.id AS id, disease.name AS name, support, against,
  any(r IN claims WHERE r.curated) AS curated,
  [r IN claims | type(r)] AS predicates, [r IN claims | r.source] AS sources
