// about: No fact that still stands uses a deprecated relation.
// severity: warning
// for each: Fact
// depends on: neighbours
// problem: It asserts {predicate}, which is deprecated.
// remedy: Establish the fact again with the relation's replacement and retract this one, or make the relation active.
MATCH (item)-[:ASSERTS]->(a:Assertion)
WHERE a.status <> 'retracted' AND $relations[a.predicate].deprecated
RETURN item, ['assertions', a.index, 'predicate'] AS pointer, {predicate: a.predicate} AS detail
