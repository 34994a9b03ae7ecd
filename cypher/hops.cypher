// The parallel edges of each pair of ids in $hops, best supported first, as of the year $until.
// :param {"hops": [["fish oil", "blood viscosity"]], "until": null, "curated": true, "papers": false}
// kind: internal
// defaults: {"until": null, "curated": true, "papers": false}
UNWIND $hops AS hop
MATCH (a:Concept {id: hop[0]}), (b:Concept {id: hop[1]})
CALL (a, b) {
  MATCH (a)-[r]-(b)
  WITH r, startNode(r) = a AS forward, CASE
    WHEN $until IS NULL THEN CASE WHEN $curated OR NOT r.curated THEN r.support ELSE size(r.pmids) END
    WHEN r.years[0] <= toInteger($until) THEN size([year IN r.years WHERE year <= toInteger($until)])
    WHEN r.first_year <= toInteger($until) THEN 1
  END AS support
  WHERE support > 0
  WITH r, forward, support ORDER BY support DESC, type(r), forward DESC
  RETURN collect([type(r), forward, support, r.first_year, r.source, r.mentions] + CASE
    WHEN $papers THEN [r.pmids, r.years, r.support > size(r.pmids)] ELSE [[], [], false]
  END) AS edges
}
RETURN hop, [a.name, b.name] AS names, edges
