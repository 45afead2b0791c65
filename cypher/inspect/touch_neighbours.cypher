// Fails if an edge leads to a node that this transaction has deleted.
MATCH (n)--(neighbour)
RETURN count(neighbour.id)
