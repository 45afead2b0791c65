// The opening of a rule for the instances of a concept and of its descendants.
MATCH (:Concept {id: $concept})<-[:IS_A*0..]-(kind) WITH DISTINCT kind
MATCH (kind)<-[:INSTANCE_OF]-(item:Entity) WITH item
