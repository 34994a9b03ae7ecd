// The parallel edges of each pair of ids in $hops, best supported first.
// defaults: {"negated": false}
UNWIND $hops AS hop
MATCH (a:Concept {id: hop[0]}), (b:Concept {id: hop[1]})
CALL (a, b) {
  MATCH (a)-[r]-(b)
  WHERE $negated OR NOT r.negated
  WITH type(r) AS predicate, startNode(r) = a AS forward, r.support AS support
  ORDER BY support DESC, predicate, forward DESC
  RETURN collect([predicate, forward, support]) AS edges
}
RETURN hop, [a.name, b.name] AS names, edges
