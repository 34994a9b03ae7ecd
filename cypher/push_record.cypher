// For a push: note $record on its node.
MATCH (p:SempathPush)
SET p += $record
