// about: A relation's range is a concept or a form of value.
// severity: error
// for each: Relation
// depends on: vocabulary
// needs: Missing
// problem: The range {range} is no concept.
// remedy: Add the concept {range}, or correct "range". A range of values is written {{"form": "quantity"}}.
MATCH (item)-[:RANGE]->(missing:Missing)
RETURN item, '/range' AS pointer, {range: missing.id, absent: [missing.kind + ':' + missing.id]} AS detail
