// Each of $nodes is [label, properties]. Each of $edges is [source, type, properties, target], its ends
// counted through $nodes and on through $handles. Returns the new handles, or no row if a node is gone.
CALL () {
  UNWIND $handles AS handle
  MATCH (n)
  WHERE elementId(n) = handle
  RETURN collect(n) AS existing
}
WITH existing
WHERE size(existing) = size($handles)
CALL () {
  UNWIND $nodes AS node
  CREATE (n:$(node[0]))
  SET n = node[1]
  RETURN collect(n) AS created
}
CALL (created, existing) {
  UNWIND $edges AS edge
  WITH edge,
    coalesce(created[edge[0]], existing[edge[0] - size(created)]) AS source,
    coalesce(created[edge[3]], existing[edge[3] - size(created)]) AS target
  CREATE (source)-[r:$(edge[1])]->(target)
  SET r = edge[2]
}
RETURN [n IN created | CASE WHEN NOT n:Value THEN elementId(n) END]
