// For a push: create the concepts in $rows, and count them.
// :param {"rows": [[["Concept", "Chemical"], {"id": "cisplatin", "name": "cisplatin"}]]}
// kind: writes
MATCH (p:SempathPush)
SET p.concepts = p.concepts + size($rows)
WITH count(*) AS noted
UNWIND $rows AS row
CREATE (c:$(row[0]))
SET c = row[1]
