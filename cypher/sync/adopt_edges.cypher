// Move edges from a stand-in to the item that now has its id: among $ids, or everywhere if that is null.
CALL () {
  MATCH (missing:Missing) WHERE $ids IS NULL RETURN missing
  UNION ALL
  UNWIND $ids AS id MATCH (missing:Missing {id: id}) USING INDEX missing:Missing(id) RETURN missing
}
CALL (missing) {
  MATCH (item:Concept {id: missing.id}) RETURN item, 'concept' AS kind
  UNION ALL
  MATCH (item:Relation {id: missing.id}) RETURN item, 'relation' AS kind
  UNION ALL
  MATCH (item:Entity {id: missing.id}) RETURN item, 'entity' AS kind
}
MATCH (missing)<-[old]-(source)
WHERE kind = missing.kind OR (old:RELIES_ON AND kind <> 'entity')
WITH missing, old, source, head(collect(item)) AS item
SET old._lock = true
REMOVE old._lock
CREATE (source)-[new:$(type(old))]->(item)
SET new = properties(old)
DELETE old
RETURN collect(DISTINCT elementId(missing))
