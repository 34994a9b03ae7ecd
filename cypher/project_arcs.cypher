// Put arcs into GDS as the graph $name. Arc i runs from $sources[i] to $targets[i] and weighs $weights[i].
UNWIND range(0, size($sources) - 1) AS i
RETURN gds.graph.project(
  $name, $sources[i], $targets[i], {relationshipProperties: {weight: $weights[i]}}, {readConcurrency: 1}
).relationshipCount AS arcs
