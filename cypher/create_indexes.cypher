// The indexes of a new store. Only a build can run this: afterwards the graph is read-only.
// kind: writes
CREATE CONSTRAINT concept_id FOR (c:Concept) REQUIRE c.id IS UNIQUE;
CREATE INDEX concept_name FOR (c:Concept) ON (c.name);
CREATE FULLTEXT INDEX concept_text FOR (c:Concept) ON EACH [c.id, c.name, c.synonyms, c.xrefs];
CALL db.awaitIndexes(86400)
