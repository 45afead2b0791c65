// about: An entity has one object or value for a functional relation. Quantities are compared in base units, and
//   edges that are faulty in themselves are not compared.
// severity: error
// for each: Entity
// depends on: neighbours
// needs: $functional
// problem: The relation {predicate} is functional, but it has several: {objects}.
// remedy: Keep one of the edges, or remove "functional" from the relation.
MATCH (item)-[r]->()
WITH item, count(*) AS edges, count(DISTINCT type(r)) AS predicates
WHERE predicates < edges
MATCH (item)-[r]->(target:Entity|Value)
WHERE $functional[type(r)]
WITH item, type(r) AS predicate, collect(target) AS targets
WHERE size(targets) > 1
CALL (item) {
  MATCH (item)-[:INSTANCE_OF]->()-[:IS_A*0..]->(above)
  RETURN collect(DISTINCT above.id) AS above_subject
}
WITH item, predicate, targets, $relations[predicate] AS relation, above_subject
WHERE relation.domain IS NULL OR relation.domain IN above_subject
UNWIND targets AS target
CALL (target) {
  MATCH (target)-[:INSTANCE_OF]->()-[:IS_A*0..]->(above)
  RETURN collect(DISTINCT above.id) AS above_object
}
WITH item, predicate, target, CASE
  WHEN target:Entity THEN CASE WHEN relation.named_range IN above_object THEN target.id END
  WHEN relation.form = 'quantity'
    THEN CASE WHEN target.base_value IS NOT NULL THEN [target.base_value, target.base_unit] END
  WHEN relation.form IS NOT NULL AND target.value IS :: STRING NOT NULL THEN nullIf(btrim(target.value, $space), '')
END AS meaning
WHERE meaning IS NOT NULL
WITH item, predicate, meaning, min(
  coalesce(target.id, coalesce(toString(target.value), target.value_json) + coalesce(' ' + target.unit, ''))
) AS shown
ORDER BY shown
WITH item, predicate, collect(shown) AS objects
WHERE size(objects) > 1
RETURN item, ['relations', {predicate: predicate}] AS pointer, {predicate: predicate, objects: objects} AS detail
