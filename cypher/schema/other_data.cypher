// The labels of one node that has none of $labels, if there is such a node.
MATCH (n)
WHERE none(label IN labels(n) WHERE label IN $labels)
RETURN labels(n)
LIMIT 1
