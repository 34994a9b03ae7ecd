// For a push: mark the build complete with an index called $name, on a label that no node has.
CREATE INDEX $name FOR (b:SempathBuild) ON (b.complete)
