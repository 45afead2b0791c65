// How many edges have each combination of type, labels at the ends and property names.
MATCH (source)-[r]->(target)
RETURN type(r) AS type, labels(source) AS sources, labels(target) AS targets, keys(r) AS keys, count(*) AS count
