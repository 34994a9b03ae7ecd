// For a push: create the concepts in $rows, and note the last.
MATCH (p:SempathPush)
SET p.concepts = p.concepts + size($rows), p.last_concept = $rows[-1][0]
WITH count(*) AS noted
UNWIND $rows AS row
CREATE (c:$(row[1]))
SET c = row[2]
