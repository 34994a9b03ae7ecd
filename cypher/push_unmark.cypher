// For a push: drop the mark $name of an earlier build.
// :param {"name": "sempath_example"}
// kind: writes
DROP INDEX $name
