// Every concept as [id, label, parents], where a parent is [id, whether it is the folder].
MATCH (n:Concept) WHERE n.id IS :: STRING NOT NULL
RETURN collect([n.id, toStringOrNull(n.label), [
  (n)-[r:IS_A]->(parent:Concept|Missing) WHERE parent.id IS :: STRING NOT NULL | [parent.id, r.primary = true]
]])
