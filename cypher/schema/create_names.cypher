// A new label, type or property name takes a transaction id, which looks like another client's edit.
// Using each built-in name once, here, spares later syncs from reading the graph back.
CREATE (n:$($labels))
SET n = $properties
FOREACH (type IN $types | CREATE (n)-[:$(type)]->(n))
DETACH DELETE n
