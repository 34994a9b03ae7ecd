// How many papers link $concept and $other in each year, and how many deny a link.
// :param {"concept": "cisplatin", "other": "bladder cancer"}
MATCH (a:Concept) WHERE a.id = $concept OR a.name = $concept
MATCH (b:Concept) WHERE b.id = $other OR b.name = $other
WITH a, b
MATCH (a)-[r]-(b)
WITH r.negated AS negated, r.years AS years, r.pmids AS pmids
UNWIND range(0, size(years) - 1) AS i
RETURN years[i] AS year, count(DISTINCT CASE WHEN NOT negated THEN pmids[i] END) AS papers,
  count(DISTINCT CASE WHEN negated THEN pmids[i] END) AS against
ORDER BY year
