// about: The folder of a concept's file is named after a concept.
// severity: warning
// for each: Concept
// depends on: vocabulary
// needs: Missing
// problem: Its folder names the parent {parent}, which is no concept.
// remedy: Add {parent}.json beside the folder, or move the file.
MATCH (item)-[:IS_A {primary: true}]->(missing:Missing)
RETURN item, '' AS pointer, {parent: missing.id, absent: [missing.kind + ':' + missing.id]} AS detail
