// For a push: each concept's id, and the number of edges of which it is the subject.
// kind: internal
MATCH (c:Concept)
RETURN c.id AS id, COUNT { (c)-->() } AS edges
