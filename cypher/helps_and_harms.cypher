// What is said both to treat or prevent $disease, and to cause it or predispose to it.
// `helps` and `harms` are the support of each side's best edge.
// :param {"disease": "bladder cancer", "limit": 20}
// defaults: {"limit": 20}
MATCH (disease:Concept) WHERE disease.id = $disease OR disease.name = $disease
WITH disease
CALL (disease) {
  MATCH (disease)<-[r:TREATS|MAY_TREAT|REGIMEN_HAS_ACCEPTED_USE_FOR_DISEASE|PREVENTS|MAY_PREVENT]-(c)
  RETURN c, r.support AS helps, 0 AS harms
  UNION ALL
  MATCH (disease)<-[r:CAUSES|INDUCES|CAUSATIVE_AGENT_OF|CAUSE_OF|PREDISPOSES]-(c)
  RETURN c, 0 AS helps, r.support AS harms
}
WITH c, max(helps) AS helps, max(harms) AS harms
WHERE helps > 0 AND harms > 0
RETURN c.id AS id, c.name AS name, helps, harms
ORDER BY CASE WHEN helps < harms THEN helps ELSE harms END DESC, helps + harms DESC, id
LIMIT toInteger($limit)
