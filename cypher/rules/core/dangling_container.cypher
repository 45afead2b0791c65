// about: The folder of an entity's file is named after an entity.
// severity: warning
// for each: Entity
// depends on: neighbours
// needs: Missing
// problem: Its folder says that it is part of {container}, which is no entity.
// remedy: Add {container}.json beside the folder, or move the file.
MATCH (item)-[:PART_OF]->(missing:Missing)
RETURN item, '' AS pointer, {container: missing.id, absent: [missing.kind + ':' + missing.id]} AS detail
