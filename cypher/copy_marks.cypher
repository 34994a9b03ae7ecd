// The index whose name tells which build was pushed here: its fingerprint, concepts and edges.
// kind: internal
SHOW INDEXES YIELD name WHERE name STARTS WITH 'sempath_build_'
RETURN name
