// The concepts above a concept, nearest first.
MATCH path = (:Concept {id: toString($concept)})-[:IS_A*1..]->(above:Concept)
WITH above, min(length(path)) AS distance
RETURN above.id AS id, above.label AS label, distance
ORDER BY distance, id
