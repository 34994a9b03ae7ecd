// Every edge, for the snapshot: one row of lists for each subject.
// kind: internal
MATCH (s:Concept)
CALL (s) {
  MATCH (s)-[r]->(o)
  RETURN collect(id(o)) AS objects, collect(type(r)) AS predicates, collect(r.support) AS supports,
    collect(size(r.pmids)) AS papers, collect(r.curated) AS curated,
    collect(coalesce(r.first_year, 0)) AS first_years, collect(r.years) AS years
}
WITH * WHERE objects <> []
RETURN id(s) AS subject, objects, predicates, supports, papers, curated, first_years, years
