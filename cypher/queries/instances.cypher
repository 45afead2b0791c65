// The entities of a concept and of every concept below it.
MATCH (:Concept {id: toString($concept)})<-[:IS_A*0..]-(kind:Concept)
WITH DISTINCT kind
MATCH (kind)<-[:INSTANCE_OF]-(entity:Entity)
RETURN entity.id AS id, entity.label AS label, kind.id AS type
ORDER BY id
