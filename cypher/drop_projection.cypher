// Free the GDS graph $name, if there is one.
// :param {"name": "example"}
// kind: writes
CALL gds.graph.drop($name, false) YIELD graphName
RETURN graphName
