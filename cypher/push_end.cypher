// For a push: remove its node.
MATCH (p:SempathPush)
DELETE p
