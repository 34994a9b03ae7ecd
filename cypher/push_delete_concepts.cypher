// For a push that replaces a build: delete the concepts with the given $ids.
// :param {"ids": ["example"]}
// kind: writes
UNWIND $ids AS id
MATCH (c:Concept {id: id}) USING INDEX SEEK c:Concept(id)
DELETE c
