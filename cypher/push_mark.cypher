// For a push: mark the build complete with an index called $name, on a label that no node has.
// :param {"name": "sempath_example"}
// kind: writes
CREATE INDEX $name FOR (b:SempathBuild) ON (b.complete)
