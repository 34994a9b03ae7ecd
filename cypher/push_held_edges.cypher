// For a push that resumes: the edges of $subject that have arrived.
MATCH (:Concept {id: $subject})-[r]->(o)
RETURN type(r) AS predicate, o.id AS object
