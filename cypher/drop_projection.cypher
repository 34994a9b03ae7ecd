// Free the GDS graph $name, if there is one.
CALL gds.graph.drop($name, false) YIELD graphName
RETURN graphName
