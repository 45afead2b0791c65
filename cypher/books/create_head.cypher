// Takes the head's lock, whether or not there is a head.
MERGE (head:_Head {_only: true})
SET head._lock = true
REMOVE head._lock
WITH head
MATCH (other:_Head)
WHERE other <> head
DETACH DELETE other
