MATCH (n:$label {id: $id}), (target:$target {id: $value})
REMOVE n.$name
CREATE (n)-[:$type]->(target)
