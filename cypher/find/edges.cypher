// A node's edges by direction and type: their number, and the first $limit. Knowledge has statements of its own.
MATCH (n) WHERE elementId(n) = $handle
CALL (n) {
  MATCH (n)-[r]->(other) WHERE NOT other:Assertion RETURN true AS outgoing, r, other
  UNION ALL
  MATCH (n)<-[r]-(other) WHERE NOT other:Assertion|Fact|Lesson|Negative RETURN false AS outgoing, r, other
}
WITH outgoing, r, other ORDER BY coalesce(r.primary, false) DESC, other.id, other.value
WITH outgoing, type(r) AS type, count(*) AS total, collect([r, other])[..$limit] AS first
RETURN outgoing, type, total,
  [pair IN first | {edge: properties(pair[0]), labels: labels(pair[1]), node: properties(pair[1])}] AS first
ORDER BY type
