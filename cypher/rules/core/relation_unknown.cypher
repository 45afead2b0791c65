// about: The predicate of an entity's edge is a relation.
// severity: error
// for each: Entity
// depends on: neighbours
// needs: $undefined
// problem: The predicate {predicate} is no relation.
// remedy: Add the relation {predicate}, or correct "predicate".
MATCH (item)-[r]->(target:Entity|Value|Missing)
WHERE $undefined[type(r)]
RETURN item, ['relations', {predicate: type(r), object: target.id, value: target.value}, 'predicate'] AS pointer,
  {predicate: type(r), object: coalesce(target.id, target.value), absent: ['relation:' + type(r)]} AS detail
