// Personalised PageRank from the node number $seed, on the weighted GDS graph $name.
// defaults: {"damping": 0.3, "tolerance": 1e-12, "iterations": 50}
CALL gds.pageRank.stream($name, {
  sourceNodes: [$seed], relationshipWeightProperty: 'weight', dampingFactor: $damping,
  tolerance: $tolerance, maxIterations: $iterations, concurrency: 1, logProgress: false
}) YIELD nodeId, score
RETURN collect(nodeId) AS nodes, collect(score) AS scores
