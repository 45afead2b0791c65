// Each of $nodes is [handle, label, properties, labels to remove].
UNWIND $nodes AS node
MATCH (n)
WHERE elementId(n) = node[0]
REMOVE n:$(node[3])
SET n = node[2], n:$(node[1])
RETURN count(n)
