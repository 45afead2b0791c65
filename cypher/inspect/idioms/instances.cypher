MATCH (:Concept {id: $concept})<-[:IS_A*0..]-(kind) WITH DISTINCT kind
MATCH (kind)<-[:INSTANCE_OF]-(e:Entity) RETURN e.id
