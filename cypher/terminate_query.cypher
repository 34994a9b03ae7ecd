// End the query that sempath tagged with $tag.
// :param {"tag": "example"}
// kind: writes
SHOW TRANSACTIONS YIELD transactionId AS id, metaData
WHERE metaData.sempath = $tag
TERMINATE TRANSACTIONS id YIELD message
RETURN message
