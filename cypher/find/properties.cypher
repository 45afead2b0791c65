MATCH (n) WHERE elementId(n) = $handle
RETURN properties(n)
