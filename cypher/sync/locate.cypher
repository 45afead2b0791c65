// [key, handle] for each of $ids, a map from label to ids, that has a node.
// A label cannot be a parameter here: that would scan every node.
CALL () {
  UNWIND $ids.Concept AS id MATCH (n:Concept {id: id}) RETURN 'concept:' + id AS key, n
  UNION ALL
  UNWIND $ids.Relation AS id MATCH (n:Relation {id: id}) RETURN 'relation:' + id AS key, n
  UNION ALL
  UNWIND $ids.Entity AS id MATCH (n:Entity {id: id}) RETURN 'entity:' + id AS key, n
  UNION ALL
  UNWIND $ids.Fact AS id MATCH (n:Fact {id: id}) RETURN 'fact:' + id AS key, n
  UNION ALL
  UNWIND $ids.Lesson AS id MATCH (n:Lesson {id: id}) RETURN 'lesson:' + id AS key, n
  UNION ALL
  UNWIND $ids.Negative AS id MATCH (n:Negative {id: id}) RETURN 'negative:' + id AS key, n
  UNION ALL
  UNWIND $ids.Evidence AS id MATCH (n:Evidence {id: id}) RETURN 'evidence:' + id AS key, n
  UNION ALL
  UNWIND $ids.Missing AS id MATCH (n:Missing {id: id}) USING INDEX n:Missing(id)
  WHERE n.kind IN ['concept', 'relation', 'entity']
  RETURN n.kind + ':' + id AS key, n
}
RETURN collect([key, elementId(n)])
