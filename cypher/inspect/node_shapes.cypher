// How many nodes have each combination of labels and property names.
MATCH (n)
RETURN labels(n) AS labels, keys(n) AS keys, count(*) AS count
