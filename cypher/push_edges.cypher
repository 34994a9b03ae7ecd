// For a push: create the edges in $rows, and count them.
// :param {"rows": [["cisplatin", "TREATS", "bladder cancer", {"support": 1}]]}
// kind: writes
MATCH (p:SempathPush)
SET p.edges = p.edges + size($rows)
WITH count(*) AS noted
UNWIND $rows AS row
MATCH (s:Concept {id: row[0]}) USING INDEX SEEK s:Concept(id)
MATCH (o:Concept {id: row[2]}) USING INDEX SEEK o:Concept(id)
CREATE (s)-[r:$(row[1])]->(o)
SET r = row[3]
