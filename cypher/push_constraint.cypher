// For a push: two that begin at once must meet at one SempathPush node.
// kind: writes
CREATE CONSTRAINT sempath_push FOR (p:SempathPush) REQUIRE p.key IS UNIQUE
