// about: An entity's type is a concept.
// severity: error
// for each: Entity
// depends on: neighbours
// needs: Missing
// problem: The type {type} is no concept.
// remedy: Add the concept {type}, or correct "type".
MATCH (item)-[:INSTANCE_OF]->(missing:Missing)
RETURN item, '/type' AS pointer, {type: missing.id, absent: [missing.kind + ':' + missing.id]} AS detail
