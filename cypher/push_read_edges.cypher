// For a push: the edges of the subjects $ids, in that order, as [subject, predicate, object, properties].
// :param {"ids": ["cisplatin", "bladder cancer"]}
// kind: internal
UNWIND $ids AS subject
CALL (subject) {
  MATCH (:Concept {id: subject})-[r]->()
  RETURN collect(r) AS edges
}
// Rows of up to 100 edges cross the wire several times faster than a row for each.
UNWIND range(0, size(edges) - 1, 100) AS i
RETURN [r IN edges[i..i + 100] | [subject, type(r), endNode(r).id, properties(r)]] AS edges
