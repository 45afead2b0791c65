MATCH (e:Entity)-[r]->(v:Value) RETURN e.id, type(r), v.value, v.unit
