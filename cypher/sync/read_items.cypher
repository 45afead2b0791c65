// Items as [handle, labels, properties, links], many to a row.
// A link is [type, target's label, target's id, properties, part], as the loaders make it.
// With $handles null: every item. Otherwise those nodes, and each link ends with its own and its target's handle.
CALL () {
  MATCH (n:Concept|Relation|Entity|Fact|Lesson|Negative)
  WHERE $handles IS NULL
  RETURN n
  UNION ALL
  UNWIND $handles AS handle
  MATCH (n)
  WHERE elementId(n) = handle
  RETURN n
}
WITH collect(n) AS nodes
UNWIND range(0, size(nodes) - 1, 1000) AS start
CALL (nodes, start) {
  UNWIND nodes[start..start + 1000] AS n
  CALL (n) {
    MATCH (n)-[r]->(t)
    WITH r, t, type(r) AS type,
      CASE
        WHEN t:Entity THEN 'Entity'
        WHEN t:Concept THEN 'Concept'
        WHEN t:Value THEN 'Value'
        WHEN t:Missing THEN $labels[toStringOrNull(t.kind)]
        ELSE head([label IN labels(t) WHERE label IN $targets])
      END AS label
    // Other edges are left alone. ABOUT is derived: only one that sync did not make is an edit.
    WHERE label IS NOT NULL
      AND CASE
        WHEN type = 'ABOUT' THEN r.name IS NULL
        ELSE type IN $types OR (n:Entity AND type =~ $slug)
      END
    WITH r, t,
      CASE label
        WHEN 'Value' THEN [type, label, null, properties(r),
          [CASE WHEN COUNT { (t)<--() } = 1 THEN properties(t) ELSE t{.*, _shared: true} END, []]]
        WHEN 'Assertion' THEN [type, label, null, properties(r), [properties(t), COLLECT {
          MATCH (t)-[s:OBJECT|PREDICATE|SUBJECT]->(u:Entity|Relation|Missing)
          RETURN [type(s), CASE type(s) WHEN 'PREDICATE' THEN 'Relation' ELSE 'Entity' END, u.id, properties(s), null]
          ORDER BY type(s)
        }]]
        // Evidence shows what one of the edges to it says. If it does not, it was edited.
        WHEN 'Evidence' THEN [type, label, t.id, properties(r),
          CASE WHEN none(other IN [(t)<-[s:SUPPORTED_BY]-() | s] WHERE properties(other) = properties(t))
            THEN [{_edited: true}, []] END]
        ELSE [type, CASE type WHEN 'RELIES_ON' THEN 'Term' ELSE label END, t.id, properties(r), null]
      END AS link
    RETURN collect(CASE WHEN $handles IS NULL THEN link ELSE link + [elementId(r), elementId(t)] END) AS links
  }
  RETURN collect([elementId(n), labels(n), properties(n), links]) AS items
}
RETURN items
