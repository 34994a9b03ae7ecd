// The chemicals that act on the genes of $disease, and whether each is known to treat it.
// Only its $genes best supported genes count, which bounds the work on hubs.
// :param {"disease": "bladder cancer", "genes": 50, "limit": 20}
// defaults: {"genes": 50, "limit": 20}
MATCH (disease:Concept) WHERE disease.id = $disease OR disease.name = $disease
WITH disease
MATCH (disease)-[r]-(gene)
WHERE gene:Gene AND NOT r.negated AND NOT gene.generic
WITH gene, max(r.support) AS support
ORDER BY support DESC, gene.degree, gene.id
LIMIT toInteger($genes)
CALL (gene) {
  MATCH (gene)<-[:INHIBITS|STIMULATES|BINDS|UPREGULATES|DOWNREGULATES]-(drug) RETURN drug
  UNION
  MATCH (gene)-[:INTERACTS_WITH|CORRELATES_POSITIVELY|CORRELATES_NEGATIVELY]-(drug) RETURN drug
}
WITH drug, gene WHERE drug:Chemical AND NOT drug.generic
WITH drug, collect(gene.name) AS genes
ORDER BY size(genes) DESC, drug.degree, drug.id
LIMIT toInteger($limit)
RETURN drug.id AS id, drug.name AS name, size(genes) AS targets, genes, EXISTS {
  (drug)-[:TREATS|MAY_TREAT|REGIMEN_HAS_ACCEPTED_USE_FOR_DISEASE]->(treated)
  WHERE $disease IN [treated.id, treated.name]
} AS known
