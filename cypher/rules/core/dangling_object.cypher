// about: The object of an entity's edge is an entity.
// severity: error
// for each: Entity
// depends on: neighbours
// needs: Missing
// problem: The object {object} of its {predicate} edge is no entity.
// remedy: Add the entity {object}, correct "object", or remove the edge.
MATCH (item)-[r]->(missing:Missing)
WHERE type(r) <> toUpper(type(r))
RETURN item, ['relations', {predicate: type(r), object: missing.id}, 'object'] AS pointer,
  {predicate: type(r), object: missing.id, absent: ['entity:' + missing.id]} AS detail
