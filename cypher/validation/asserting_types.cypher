// The facts whose assertions give the concept with this handle, or a descendant, as a type.
MATCH (start:Concept)
WHERE elementId(start) = $handle
CALL (start) {
  MATCH (start)<-[:IS_A*0..]-(concept)
  RETURN collect(DISTINCT concept.id) AS ids
}
MATCH (item:Fact)-[:ASSERTS]->(a:Assertion)
UNWIND [a.subject_type, a.object_type] AS type
WITH start, item, type
WHERE type IN ids
RETURN labels(item) AS labels, item.id AS id, 'ASSERTED_TYPE' AS edge,
  min(CASE WHEN type = start.id THEN '' ELSE type END) AS through
