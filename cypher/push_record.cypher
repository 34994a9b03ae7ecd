// For a push: note $record on its node.
// :param {"record": {"clearing": false}}
// kind: writes
MATCH (p:SempathPush)
SET p += $record
