MATCH (n:$label {id: $id})
REMOVE n.$name
CREATE (n)-[:$type]->(:Value {value: $value})
