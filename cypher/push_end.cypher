// For a push: remove its node.
// kind: writes
MATCH (p:SempathPush)
DELETE p
