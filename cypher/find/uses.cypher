// The entity edges of a relation: their number, and the first $limit.
MATCH (subject:Entity)-[r]->(object:Entity|Value|Missing) WHERE type(r) = $id
WITH subject, object ORDER BY subject.id, object.id, object.value
WITH count(*) AS total, collect([subject, object])[..$limit] AS first
RETURN {total: total, first: [pair IN first | {
  subject: toStringOrNull(pair[0].id), predicate: $id, object: toStringOrNull(pair[1].id),
  value: coalesce(pair[1].value, pair[1].value_json), unit: CASE WHEN pair[1]:Value THEN toStringOrNull(pair[1].unit) END
}]}
