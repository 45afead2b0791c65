// The facts, lessons and negative results about a node, by label: their number, and the first $limit. Each fact
// comes with those of its assertions that concern the node. What still stands comes first, then the newest.
MATCH (n) WHERE elementId(n) = $handle
CALL (n) {
  MATCH (n)<-[:ABOUT|RELIES_ON]-(item:Fact|Lesson|Negative) RETURN item, null AS assertion
  UNION
  MATCH (n)<-[:SUBJECT|OBJECT|PREDICATE]-(assertion:Assertion)<-[:ASSERTS]-(item:Fact) RETURN item, assertion
}
WITH item, assertion ORDER BY assertion.index
WITH item, collect(elementId(assertion)) AS assertions
ORDER BY item.status = 'retracted', coalesce(item.at, 0) DESC, item.id
RETURN CASE WHEN item:Fact THEN 'facts' WHEN item:Lesson THEN 'lessons' ELSE 'negatives' END AS part,
  count(*) AS total,
  collect({
    id: toStringOrNull(item.id), status: toStringOrNull(item.status), assertions: assertions[..$limit],
    text: toStringOrNull(CASE WHEN item:Negative THEN item.statement ELSE item.text END)
  })[..$limit] AS first
