// Put arcs into GDS as the graph $name. Arc i runs from $sources[i] to $targets[i] and weighs $weights[i].
// :param {"name": "example", "sources": [0, 1], "targets": [1, 2], "weights": [1.0, 2.0]}
// kind: writes
UNWIND range(0, size($sources) - 1) AS i
RETURN gds.graph.project(
  $name, toInteger($sources[i]), toInteger($targets[i]),
  {relationshipProperties: {weight: $weights[i]}}, {readConcurrency: 1}
).relationshipCount AS arcs
