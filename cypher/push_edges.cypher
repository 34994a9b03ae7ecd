// For a push: create the edges in $rows, and note the last.
MATCH (p:SempathPush)
SET p.edges = p.edges + size($rows), p.last_edge = [i IN [0, 1, 2] | $rows[-1][i]]
WITH count(*) AS noted
UNWIND $rows AS row
MATCH (s:Concept {id: row[0]}) USING INDEX SEEK s:Concept(id)
MATCH (o:Concept {id: row[2]}) USING INDEX SEEK o:Concept(id)
CREATE (s)-[r:$(row[1])]->(o)
SET r = row[3]
