// For a push: the edges that come after $after, in order, as [subject, predicate, object, properties].
// The order is that of ids and predicates, so it is the same in any store of the build.
// defaults: {"after": ["", "", ""]}
MATCH (s:Concept) WHERE s.id >= $after[0]
WITH s, s.id AS subject ORDER BY subject
CALL (s, subject) {
  MATCH (s)-[r]->(o)
  WITH r, type(r) AS predicate, o.id AS object
  WHERE subject <> $after[0] OR [predicate, object] > $after[1..]
  WITH r, predicate, object ORDER BY predicate, object
  RETURN collect([predicate, object, r]) AS edges
}
// Rows of up to 100 edges cross the wire several times faster than a row for each.
UNWIND range(0, size(edges) - 1, 100) AS i
RETURN [edge IN edges[i..i + 100] | [subject, edge[0], edge[1], properties(edge[2])]] AS edges
