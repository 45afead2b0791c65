// What sync does not look after: [label, nodes], the number of nodes without a label, and [edge type, edges].
CALL () {
  MATCH (n)
  WITH labels(n) AS labels, count(*) AS nodes
  UNWIND CASE labels WHEN [] THEN [''] ELSE labels END AS label
  WITH label, sum(nodes) AS nodes
  WHERE NOT label IN $labels
  RETURN collect([label, nodes]) AS labels
}
CALL () {
  MATCH (source)-[r]->(target)
  WHERE NOT (source:Entity AND target:Entity|Value|Missing AND type(r) =~ $slug)
    AND NOT (type(r) IN $types
      AND source:Concept|Relation|Entity|Fact|Lesson|Negative|Assertion
      AND target:Concept|Relation|Entity|Fact|Lesson|Negative|Assertion|Value|Evidence|Missing)
  WITH type(r) AS type, count(*) AS edges
  RETURN collect([type, edges]) AS types
}
RETURN [labels, types]
