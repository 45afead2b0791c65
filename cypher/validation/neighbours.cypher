// The handles of the items that refer to the entities in $ids.changed, and of the facts that have those in
// $ids.subjects as a subject. An entity that is gone has a stand-in. It stops after $most.
CALL () {
  UNWIND $ids.changed AS id MATCH (end:Entity {id: id}) RETURN end, true AS changed
  UNION ALL
  UNWIND $ids.changed AS id MATCH (end:Missing {id: id}) RETURN end, true AS changed
  UNION ALL
  UNWIND $ids.subjects AS id MATCH (end:Entity {id: id}) RETURN end, false AS changed
  UNION ALL
  UNWIND $ids.subjects AS id MATCH (end:Missing {id: id}) RETURN end, false AS changed
}
CALL (end, changed) {
  WITH end WHERE changed
  MATCH (end)<--(item:Entity)
  RETURN 'entity' AS kind, item
  UNION ALL
  MATCH (end)<-[r:SUBJECT|OBJECT]-(:Assertion)<-[:ASSERTS]-(item:Fact)
  WHERE changed OR r:SUBJECT
  RETURN 'fact' AS kind, item
}
WITH DISTINCT kind, item LIMIT $most
RETURN collect([kind + ':' + item.id, elementId(item)])
