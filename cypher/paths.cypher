// The best routes of up to $hops edges between the concepts with ids $source and $target.
// A hop scores log2(1 + support) of its best edge; a middle concept, 2/3 over the root of its degree.
// :param {"source": "fish oil", "target": "Raynaud disease", "hops": 3, "generic": false, "negated": false, "limit": 20}
// defaults: {"hops": 3, "generic": false, "negated": false, "limit": 20}
CALL () {
  MATCH (a:Concept {id: $source})-[r]-(b:Concept {id: $target})
  WHERE $negated OR NOT r.negated
  WITH a, b, max(r.support) AS s
  RETURN [a, b] AS route, log(1 + s) / log(2) AS score

  UNION ALL
  MATCH (a:Concept {id: $source})-[r1]-(m)-[r2]-(b:Concept {id: $target})
  USING JOIN ON m
  WHERE $hops >= 2 AND m <> a AND m <> b AND ($generic OR NOT m.generic)
    AND ($negated OR NOT (r1.negated OR r2.negated))
  WITH a, m, b, max(r1.support) AS s1, max(r2.support) AS s2
  RETURN [a, m, b] AS route,
    log(1 + s1) * log(1 + s2) / log(2) ^ 2 * (2.0 / 3) / sqrt(m.degree) AS score

  UNION ALL
  // Each end's neighbours are scored once; only the edges between the two rings are enumerated.
  MATCH (a:Concept {id: $source}), (b:Concept {id: $target}) WHERE $hops >= 3
  CALL (a, b) {
    UNWIND [a, b] AS end
    MATCH (end)-[r]-(m)
    WHERE m <> a AND m <> b AND ($generic OR NOT m.generic) AND ($negated OR NOT r.negated)
    WITH end, m, max(r.support) AS s
    WITH end, m, log(1 + s) / log(2) * (2.0 / 3) / sqrt(m.degree) AS score
    WITH end, sum(m.degree) AS cost, collect(m) AS ring, collect(score) AS scores
    ORDER BY cost, end.id
    RETURN collect({end: end, ring: ring, scores: scores}) AS sides
  }
  WITH a, b, sides[0] AS near, sides[1] AS far WHERE far IS NOT NULL
  WITH a, b, near, far, far.ring AS far_ring
  CALL (near, far, far_ring) {
    UNWIND range(0, size(near.ring) - 1) AS i
    WITH near.ring[i] AS m, near.scores[i] AS near_score
    MATCH (m)-[r]-(n)
    WHERE n IN far_ring
    WITH m, n, r, near_score WHERE n <> m AND ($negated OR NOT r.negated)
    WITH n, m, near_score, max(r.support) AS s
    RETURN n, collect([m, near_score * log(1 + s) / log(2)]) AS arrivals, null AS far_score
    UNION ALL
    UNWIND range(0, size(far.ring) - 1) AS i
    RETURN far.ring[i] AS n, null AS arrivals, far.scores[i] AS far_score
  }
  WITH a, b, near.end = a AS forward, n, collect(arrivals)[0] AS arrivals, max(far_score) AS far_score
  UNWIND arrivals AS arrival
  RETURN CASE WHEN forward THEN [a, arrival[0], n, b] ELSE [a, n, arrival[0], b] END AS route,
    arrival[1] * far_score AS score
}
WITH route, round(score, 12) AS score
ORDER BY score DESC, [concept IN route | concept.id]
LIMIT toInteger($limit)
RETURN [concept IN route | concept.id] AS ids, score
