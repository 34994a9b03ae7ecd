// For a push: the concepts with the given $ids, in that order, as [labels, properties].
// :param {"ids": ["cisplatin", "bladder cancer"]}
// kind: internal
UNWIND $ids AS id
MATCH (c:Concept {id: id}) USING INDEX SEEK c:Concept(id)
RETURN [labels(c), properties(c)] AS concept
