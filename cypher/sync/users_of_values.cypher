// The entities that have a value of one of $predicates.
MATCH (entity:Entity)-[r]->(:Value)
WHERE type(r) IN $predicates
RETURN collect(DISTINCT entity.id)
