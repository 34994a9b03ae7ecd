// One row if the server has the Graph Data Science plugin.
SHOW PROCEDURES YIELD name WHERE name = 'gds.pageRank.stream'
RETURN name
