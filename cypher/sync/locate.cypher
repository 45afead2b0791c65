// [label, id, handle] for each of $ids, a map from label to ids, that has a node.
// A label cannot be a parameter here: that would scan every node.
CALL () {
  UNWIND $ids.Concept AS id MATCH (n:Concept {id: id}) RETURN 'Concept' AS label, id, n
  UNION ALL
  UNWIND $ids.Relation AS id MATCH (n:Relation {id: id}) RETURN 'Relation' AS label, id, n
  UNION ALL
  UNWIND $ids.Entity AS id MATCH (n:Entity {id: id}) RETURN 'Entity' AS label, id, n
  UNION ALL
  UNWIND $ids.Fact AS id MATCH (n:Fact {id: id}) RETURN 'Fact' AS label, id, n
  UNION ALL
  UNWIND $ids.Lesson AS id MATCH (n:Lesson {id: id}) RETURN 'Lesson' AS label, id, n
  UNION ALL
  UNWIND $ids.Negative AS id MATCH (n:Negative {id: id}) RETURN 'Negative' AS label, id, n
  UNION ALL
  UNWIND $ids.Evidence AS id MATCH (n:Evidence {id: id}) RETURN 'Evidence' AS label, id, n
  UNION ALL
  UNWIND $ids.Missing AS id MATCH (n:Missing {id: id}) RETURN 'Missing ' + toStringOrNull(n.kind) AS label, id, n
}
RETURN collect([label, id, elementId(n)])
