// For a push that replaces a build: delete up to $limit edges of the subjects $ids.
// :param {"ids": ["example"], "limit": 1000}
// kind: writes
UNWIND $ids AS id
MATCH (s:Concept {id: id})-[r]->(:Concept) USING INDEX SEEK s:Concept(id)
WITH r LIMIT toInteger($limit)
DELETE r
RETURN count(*) AS deleted
