// Every concept as [id, label, parents], where a parent is [id, whether it is the folder].
// The pattern has no label on the parent: the planner might start from it, and scan it once for each concept.
MATCH (n:Concept) WHERE n.id IS :: STRING NOT NULL
RETURN collect([n.id, toStringOrNull(n.label), [
  r IN [(n)-[edge:IS_A]->() | edge] WHERE endNode(r):Concept|Missing AND endNode(r).id IS :: STRING NOT NULL
  | [endNode(r).id, r.primary = true]
]])
