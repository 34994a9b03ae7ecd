// For a push that resumes: the edges of $subject that have arrived.
// :param {"subject": "cisplatin"}
// kind: internal
MATCH (:Concept {id: $subject})-[r]->(o)
RETURN type(r) AS predicate, o.id AS object
