// The assertions with some element ids, and those of the fact $handle, in their facts' order.
CALL () {
  MATCH (assertion:Assertion) WHERE elementId(assertion) IN $handles RETURN assertion
  UNION
  MATCH (fact)-[:ASSERTS]->(assertion:Assertion) WHERE elementId(fact) = $handle RETURN assertion
}
RETURN elementId(assertion) AS handle,
  head([(assertion)-[:SUBJECT]->(subject) | toStringOrNull(subject.id)]) AS subject,
  toStringOrNull(assertion.predicate) AS predicate,
  head([(assertion)-[:OBJECT]->(object) | toStringOrNull(object.id)]) AS object,
  coalesce(assertion.value, assertion.value_json, assertion.malformed_json) AS value,
  toStringOrNull(assertion.unit) AS unit
ORDER BY assertion.index
