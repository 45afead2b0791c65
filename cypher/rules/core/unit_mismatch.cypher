// about: A quantity's unit can be converted to the unit of its relation's range. An unknown unit must be spelled
//   the same.
// severity: error
// for each: Entity, Fact
// depends on: neighbours
// needs: Value, Assertion
// problem: The unit {unit} cannot be converted to {expected}, the unit of {predicate}.
// remedy: Give the value in {expected} or in a unit that converts to it.
MATCH (item)-[r]->(part:Value|Assertion)
WITH item, part, CASE WHEN part:Value THEN type(r) ELSE part.predicate END AS predicate
WITH item, part, predicate, $relations[predicate] AS relation
WHERE relation.form = 'quantity' AND part.base_unit <> relation.base_unit
  AND (part:Value OR (part.status <> 'retracted' AND part.object_kind = 'quantity'))
RETURN item,
  CASE WHEN part:Value THEN ['relations', {predicate: predicate, value: part.value, unit: part.unit}, 'unit']
    ELSE ['assertions', part.index, 'object', 'unit']
  END AS pointer,
  {predicate: predicate, unit: part.unit, expected: relation.unit} AS detail
