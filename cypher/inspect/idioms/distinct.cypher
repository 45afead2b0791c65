MATCH (:Concept {id: $concept})-[:IS_A*1..]->(above) RETURN DISTINCT above.id
