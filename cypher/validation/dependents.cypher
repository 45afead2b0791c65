// What depends on the node with this handle: directly, or through one of its descendants or parts.
MATCH (start)
WHERE elementId(start) = $handle
CALL (start) {
  MATCH (start)<-[:IS_A|PART_OF*0..]-(node:Concept|Relation|Entity|Missing|Fact|Lesson|Negative)
  RETURN DISTINCT node
}
CALL (start, node) {
  // Edges to an entity's parts do not depend on the entity.
  MATCH (node)<-[r]-(item:Concept|Relation|Entity|Fact|Lesson|Negative)
  WHERE node = start OR node:Concept OR r:PART_OF
  RETURN item, type(r) AS edge
  UNION ALL
  MATCH (node)<-[r]-(:Assertion)<-[:ASSERTS]-(item:Fact)
  WHERE node = start
  RETURN item, type(r) AS edge
  UNION ALL
  WITH node WHERE node = start AND node:Relation
  MATCH (item:Entity)-[r]->()
  WHERE type(r) = node.id
  RETURN item, 'PREDICATE' AS edge
  UNION ALL
  WITH node WHERE node = start AND node:Concept|Relation
  MATCH (item:Concept|Relation)
  WHERE item.replaced_by = node.id
  RETURN item, 'REPLACED_BY' AS edge
  UNION ALL
  WITH node WHERE node = start AND node:Fact
  MATCH (item:Negative)
  WHERE node.id IN item.touches
  RETURN item, 'TOUCHES' AS edge
}
WITH start, item, edge, node
WHERE item <> start
RETURN labels(item) AS labels, item.id AS id, edge, min(CASE WHEN node = start THEN '' ELSE node.id END) AS through
