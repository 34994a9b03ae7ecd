// For Browser: draw $routes, each a list of ids, with the edges of every hop.
// :param {"routes": [["fish oil", "blood viscosity", "Raynaud disease"]]}
UNWIND $routes AS ids
UNWIND range(0, size(ids) - 1) AS i
MATCH (a:Concept {id: ids[i]})
OPTIONAL MATCH (b:Concept {id: ids[i + 1]})
WITH DISTINCT a, b
OPTIONAL MATCH (a)-[r]-(b) WHERE NOT r.negated
// Browser would draw an edge twice if two routes walked it in opposite directions.
RETURN collect(DISTINCT a) AS concepts, collect(DISTINCT r) AS edges
