// The genes that are linked to both $disease and $other.
// Each support is that of the best edge. Genes whose weaker link is strongest come first.
// :param {"disease": "bladder cancer", "other": "breast cancer", "limit": 20}
// defaults: {"limit": 20}
UNWIND [$disease, $other] AS given
MATCH (c:Concept) WHERE c.id = given OR c.name = given
WITH given, c
MATCH (c)-[r]-(gene)
WHERE gene:Gene AND NOT r.negated AND NOT gene.generic
WITH gene, max(CASE given WHEN $disease THEN r.support END) AS support,
  max(CASE given WHEN $other THEN r.support END) AS other_support
WHERE support IS NOT NULL AND other_support IS NOT NULL
RETURN gene.id AS id, gene.name AS name, support, other_support, gene.degree AS degree
ORDER BY CASE WHEN support < other_support THEN support ELSE other_support END DESC, degree, id
LIMIT toInteger($limit)
