// The concepts below a concept, at any depth.
MATCH (:Concept {id: toString($concept)})<-[:IS_A*1..]-(below:Concept)
WITH DISTINCT below
RETURN below.id AS id, below.label AS label,
  COLLECT { MATCH (below)-[:IS_A]->(parent) RETURN parent.id ORDER BY parent.id } AS parents
ORDER BY id
