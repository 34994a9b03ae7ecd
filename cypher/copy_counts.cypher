// How much a database holds. Neo4j keeps each of these counts, so none takes a scan.
// kind: internal
CALL () { MATCH (n) RETURN count(n) AS nodes }
CALL () { MATCH (c:Concept) RETURN count(c) AS concepts }
CALL () { MATCH (p:SempathPush) RETURN count(p) AS pushes }
CALL () { MATCH ()-[r]->() RETURN count(r) AS edges }
CALL () { MATCH (:Concept)-[r]->() RETURN count(r) AS edges_from_concepts }
CALL () { MATCH ()-[r]->(:Concept) RETURN count(r) AS edges_to_concepts }
RETURN concepts, nodes - concepts - pushes AS other_nodes, edges, edges_from_concepts, edges_to_concepts
