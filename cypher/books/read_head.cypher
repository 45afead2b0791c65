// Isolation is read committed: the lock has to be taken, by writing, before the node is read.
MATCH (head:_Head)
FOREACH (_ IN CASE WHEN $lock THEN [1] ELSE [] END | SET head._lock = true REMOVE head._lock)
RETURN properties(head)
