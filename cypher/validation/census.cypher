// How many nodes have each label, from the store's counters; the relations; and the edge types in use.
CALL () { MATCH (n:Concept) RETURN count(n) AS Concept }
CALL () { MATCH (n:Relation) RETURN count(n) AS Relation }
CALL () { MATCH (n:Entity) RETURN count(n) AS Entity }
CALL () { MATCH (n:Fact) RETURN count(n) AS Fact }
CALL () { MATCH (n:Lesson) RETURN count(n) AS Lesson }
CALL () { MATCH (n:Negative) RETURN count(n) AS Negative }
CALL () { MATCH (n:Missing) RETURN count(n) AS Missing }
CALL () { MATCH (n:Value) RETURN count(n) AS Value }
CALL () { MATCH (n:Assertion) RETURN count(n) AS Assertion }
CALL () {
  CALL db.relationshipTypes() YIELD relationshipType AS type
  WHERE type <> toUpper(type)
  RETURN collect(type) AS predicates
}
CALL () {
  MATCH (relation:Relation)
  WHERE relation.id IS :: STRING NOT NULL
  OPTIONAL MATCH (relation)-[:DOMAIN]->(domain:Concept)
  OPTIONAL MATCH (relation)-[:RANGE]->(range:Concept|Missing)
  RETURN collect([relation.id, {
    domain: domain.id, range: CASE WHEN range:Concept THEN range.id END, named_range: range.id,
    form: relation.range_form, unit: relation.range_unit, base_unit: relation.range_base_unit,
    functional: coalesce(relation.functional = true, false), deprecated: coalesce(relation.status = 'deprecated', false)
  }]) AS relations
}
RETURN {
  Concept: Concept, Relation: Relation, Entity: Entity, Fact: Fact, Lesson: Lesson, Negative: Negative,
  Missing: Missing, Value: Value, Assertion: Assertion
} AS counts, predicates, relations
