// about: A relation's domain is a concept.
// severity: error
// for each: Relation
// depends on: vocabulary
// needs: Missing
// problem: The domain {domain} is no concept.
// remedy: Add the concept {domain}, or correct "domain".
MATCH (item)-[:DOMAIN]->(missing:Missing)
RETURN item, '/domain' AS pointer, {domain: missing.id, absent: [missing.kind + ':' + missing.id]} AS detail
