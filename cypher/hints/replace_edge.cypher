MATCH (n:$label {id: $id}), (target:$target {id: $value})
REMOVE n.$name
FOREACH (old IN [(n)-[r:$type]->() WHERE coalesce(r.primary, true) | r] | DELETE old)
CREATE (n)-[:$type]->(target)
