// One row if the server has the Graph Data Science plugin.
// kind: internal
SHOW PROCEDURES YIELD name WHERE name = 'gds.pageRank.stream'
RETURN name
