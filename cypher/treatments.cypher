// What treats $disease, according to any source.
// It reads TREATS and its curated twins. `support` is that of the best supported edge.
// :param {"disease": "bladder cancer", "limit": 20}
// defaults: {"limit": 20}
MATCH (disease:Concept) WHERE disease.id = $disease OR disease.name = $disease
WITH disease
MATCH (disease)<-[r:TREATS|MAY_TREAT|REGIMEN_HAS_ACCEPTED_USE_FOR_DISEASE|NEG_TREATS]-(drug)
WITH drug, r ORDER BY type(r)
WITH drug, collect(CASE WHEN NOT r.negated THEN r END) AS claims,
  max(CASE WHEN r.negated THEN 0 ELSE r.support END) AS support,
  max(CASE WHEN r.negated THEN r.support ELSE 0 END) AS against
WHERE claims <> []
WITH drug, claims, support, against
ORDER BY support DESC, size(claims) DESC, drug.id
LIMIT toInteger($limit)
RETURN drug.id AS id, drug.name AS name, support, against,
  any(r IN claims WHERE r.curated) AS curated,
  [r IN claims | type(r)] AS predicates, [r IN claims | r.source] AS sources
