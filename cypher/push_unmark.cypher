// For a push: drop the mark $name of an earlier build.
DROP INDEX $name
