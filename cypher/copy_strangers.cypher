// One row if a concept or an edge lacks what sempath gives to each, and so is someone else's.
// kind: internal
CALL () {
  MATCH (c:Concept) WHERE c.degree IS NULL OR c.xrefs IS NULL RETURN true AS found LIMIT 1
  UNION
  MATCH ()-[r]->() WHERE r.mentions IS NULL OR r.pmids IS NULL RETURN true AS found LIMIT 1
}
RETURN found
