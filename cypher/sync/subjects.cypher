// What knowledge says that it is about, and the ABOUT edges that it has: [name, target's handle, edge's handle].
// Only knowledge among $handles or with a name in $names; all of it if $names is null.
CALL () {
  MATCH (n:Fact|Lesson|Negative)
  WHERE $names IS NULL OR any(name IN n.about WHERE $names[toStringOrNull(name)])
  RETURN n
  UNION
  // Knowledge that is being deleted has lost its label, but not yet its edges.
  MATCH (n:Missing) WHERE $names IS NULL AND EXISTS { (n)-[:ABOUT]->() } RETURN n
  UNION
  UNWIND $handles AS handle MATCH (n) WHERE elementId(n) = handle RETURN n
}
WITH n, CASE WHEN n.about IS :: LIST<STRING> THEN coalesce(n.about, []) ELSE [] END AS about
RETURN collect([
  elementId(n), about, [(n)-[r:ABOUT]->(t) WHERE r.name IS NOT NULL | [r.name, elementId(t), elementId(r)]]
])
