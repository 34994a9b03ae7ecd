// Personalised PageRank from the node number $seed, on the weighted GDS graph $name.
// :param {"name": "example", "seed": 0, "damping": 0.3, "tolerance": 1e-12, "iterations": 50}
// defaults: {"damping": 0.3, "tolerance": 1e-12, "iterations": 50}
// kind: internal
CALL gds.pageRank.stream($name, {
  sourceNodes: [node IN [] + $seed | toInteger(node)], relationshipWeightProperty: 'weight',
  dampingFactor: $damping,
  tolerance: $tolerance, maxIterations: toInteger($iterations), concurrency: 1, logProgress: false
}) YIELD nodeId, score
RETURN collect(nodeId) AS nodes, collect(score) AS scores
