// All that is said about an entity: edges, facts, lessons and negative results.
MATCH (entity:Entity {id: toString($entity)})
CALL (entity) {
  MATCH (entity)-[edge]-(:Concept|Entity|Value|Missing)
  WITH edge, startNode(edge) AS subject, endNode(edge) AS object
  RETURN 'edge' AS kind, subject.id AS source, subject.id AS subject, type(edge) AS predicate,
    coalesce(object.id, object.value, object.value_json) AS object,
    CASE WHEN object:Value THEN object.unit END AS unit, null AS status, null AS text
  UNION
  MATCH (entity)<-[:SUBJECT|OBJECT]-(assertion:Assertion)<-[:ASSERTS]-(fact:Fact)
  RETURN 'fact' AS kind, fact.id AS source, head([(assertion)-[:SUBJECT]->(subject) | subject.id]) AS subject,
    assertion.predicate AS predicate,
    coalesce(head([(assertion)-[:OBJECT]->(object) | object.id]), assertion.value, assertion.value_json) AS object,
    assertion.unit AS unit, fact.status AS status, fact.text AS text
  UNION
  MATCH (entity)<-[:ABOUT]-(item:Fact|Lesson|Negative)
  WHERE NOT (item)-[:ASSERTS]->()-[:SUBJECT|OBJECT]->(entity)
  RETURN CASE WHEN item:Fact THEN 'fact' WHEN item:Lesson THEN 'lesson' ELSE 'negative' END AS kind,
    item.id AS source, entity.id AS subject, null AS predicate, null AS object, null AS unit,
    item.status AS status, CASE WHEN item:Negative THEN item.statement ELSE item.text END AS text
}
RETURN kind, source, subject, predicate, object, unit, status, text
ORDER BY kind, subject, predicate, source, object
