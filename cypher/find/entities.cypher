// Every entity as [id, label, wholes], where a whole is [id, whether it is the folder].
MATCH (n:Entity) WHERE n.id IS :: STRING NOT NULL
RETURN collect([n.id, toStringOrNull(n.label), [
  (n)-[:PART_OF]->(whole:Entity|Missing) WHERE whole.id IS :: STRING NOT NULL | [whole.id, true]
]])
