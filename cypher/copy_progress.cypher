// How far an unfinished push has come.
// kind: internal
MATCH (p:SempathPush)
RETURN p.fingerprint AS fingerprint, p.concepts AS concepts, p.edges AS edges, p.clearing AS clearing
