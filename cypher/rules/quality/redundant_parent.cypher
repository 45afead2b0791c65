// about: No parent of a concept is also an ancestor of another of its parents.
// severity: info
// for each: Concept
// depends on: vocabulary
// problem: Its parent {parent} already follows from its parent {through}.
// remedy: Keep only the nearer parent.
MATCH (item)-[:IS_A]->(parent:Concept)
WITH item, collect(parent) AS parents
WHERE size(parents) > 1
UNWIND parents AS through
CALL (through) {
  MATCH (through)-[:IS_A*0..]->(above)
  RETURN collect(DISTINCT above) AS ancestors
}
WITH item, parents, through, ancestors
// In a cycle everything follows from everything, and the cycle is the finding.
WHERE NOT item IN ancestors
UNWIND [parent IN parents WHERE parent <> through AND parent IN ancestors] AS parent
WITH item, parent, min(through.id) AS through
MATCH (item)-[r:IS_A]->(parent)
RETURN item, CASE WHEN r.primary THEN [] ELSE ['also_is_a', [parent.id]] END AS pointer,
  {parent: parent.id, through: through} AS detail
