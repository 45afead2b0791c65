// Every entity as [id, label, wholes], where a whole is [id, whether it is the folder].
// The pattern has no label on the whole: the planner might start from it, and scan it once for each entity.
MATCH (n:Entity) WHERE n.id IS :: STRING NOT NULL
RETURN collect([n.id, toStringOrNull(n.label), [
  whole IN [(n)-[:PART_OF]->(other) | other] WHERE whole:Entity|Missing AND whole.id IS :: STRING NOT NULL
  | [whole.id, true]
]])
