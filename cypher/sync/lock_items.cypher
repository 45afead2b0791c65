// A node's lock covers neither its edges nor its parts.
UNWIND $handles AS handle
MATCH (n)
WHERE elementId(n) = handle
SET n._lock = true
REMOVE n._lock
WITH n
MATCH (n)-[r]->(t)
SET r._lock = true
REMOVE r._lock
WITH t
WHERE t:Value OR t:Assertion
SET t._lock = true
REMOVE t._lock
