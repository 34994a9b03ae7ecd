// One step of a summary's deep search: extend the paths that end in $frontier.
// That is a list of {id, number, reach, best}. `reach` is the chance of arriving there, `best` that of the best path.
// An arc weighs its support times $km[predicate][type of its far end], or at least $floor.
// For each concept reached, `sources` lists the numbers that lead to it, the best path's first.
// :param {"frontier": [{"id": "bladder cancer", "number": 0, "reach": 1.0, "best": 1.0}], "km": {}, "floor": 1.0, "excluded": [], "seed": null, "generic": false, "negated": false, "directed": false, "symmetric": []}
// defaults: {"km": {}, "floor": 1.0, "excluded": [], "seed": null, "generic": false, "negated": false, "directed": false, "symmetric": []}
// kind: internal
UNWIND $frontier AS start
MATCH (a:Concept {id: start.id})
CALL (a) {
  MATCH (a)-[r]-(b)
  WHERE b <> a AND ($negated OR NOT type(r) STARTS WITH 'NEG_')
    AND (NOT $directed OR startNode(r) = a OR type(r) IN $symmetric)
  WITH b, r, $km[type(r)] AS scores
  WITH b, sum(r.support * CASE WHEN scores IS NULL THEN $floor ELSE
    reduce(km = $floor, type IN b.types | CASE WHEN scores[type] > km THEN scores[type] ELSE km END)
  END) AS weight
  WHERE b.id IN [] + $seed OR (($generic OR NOT b.generic) AND NOT b.id IN $excluded)
  RETURN collect([b, weight]) AS arcs, sum(weight) AS total
}
UNWIND arcs AS arc
WITH arc[0] AS b, start.number AS source, arc[1] AS weight,
  start.reach * arc[1] / total AS reach, start.best * arc[1] / total AS best
ORDER BY round(log(best), 9) DESC, source
WITH b, sum(reach) AS reach, max(best) AS best, collect(source) AS sources, collect(weight) AS weights
ORDER BY b.id
// One row of lists crosses the wire several times faster than a row for each concept.
RETURN collect(b.id) AS ids, collect(b.name) AS names, collect(b.types) AS types,
  collect([label IN labels(b) WHERE label <> 'Concept'][0]) AS groups, collect(b.degree) AS degrees,
  collect(reach) AS reach, collect(best) AS best, collect(sources) AS sources, collect(weights) AS weights
