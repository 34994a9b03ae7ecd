// For a push: two that begin at once must meet at one SempathPush node.
// kind: writes
CREATE CONSTRAINT sempath_push IF NOT EXISTS FOR (p:SempathPush) REQUIRE p.key IS UNIQUE
