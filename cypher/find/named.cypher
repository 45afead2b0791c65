// The nodes that have one of $ids, as [label, id, element id].
CALL () {
  MATCH (n:Concept) WHERE n.id IN $ids RETURN 'Concept' AS label, n
  UNION ALL MATCH (n:Relation) WHERE n.id IN $ids RETURN 'Relation' AS label, n
  UNION ALL MATCH (n:Entity) WHERE n.id IN $ids RETURN 'Entity' AS label, n
  UNION ALL MATCH (n:Fact) WHERE n.id IN $ids RETURN 'Fact' AS label, n
  UNION ALL MATCH (n:Lesson) WHERE n.id IN $ids RETURN 'Lesson' AS label, n
  UNION ALL MATCH (n:Negative) WHERE n.id IN $ids RETURN 'Negative' AS label, n
  UNION ALL MATCH (n:Missing) WHERE n.id IN $ids RETURN 'Missing' AS label, n
}
RETURN collect([label, n.id, elementId(n)])
