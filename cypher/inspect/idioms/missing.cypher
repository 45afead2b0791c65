MATCH (n)-[r]->(m:Missing) RETURN n.id, type(r), m.id
