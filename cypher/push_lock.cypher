// For a push: lock its node until the transaction ends, then tell whose it is.
// kind: writes
MERGE (p:SempathPush {key: 0})
SET p.touched = datetime()
RETURN p.owner AS owner
