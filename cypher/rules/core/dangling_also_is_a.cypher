// about: Every further parent is a concept.
// severity: error
// for each: Concept
// depends on: vocabulary
// needs: Missing
// problem: The further parent {parent} is no concept.
// remedy: Add the concept {parent}, or correct "also_is_a".
MATCH (item)-[:IS_A {primary: false}]->(missing:Missing)
RETURN item, ['also_is_a', [missing.id]] AS pointer,
  {parent: missing.id, absent: [missing.kind + ':' + missing.id]} AS detail
