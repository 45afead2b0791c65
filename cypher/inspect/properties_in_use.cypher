// Those of $names that some node or edge has. Each search ends at its first hit.
UNWIND $names AS name
WITH name
WHERE EXISTS { MATCH (n) WHERE n[name] IS NOT NULL } OR EXISTS { MATCH ()-[r]->() WHERE r[name] IS NOT NULL }
RETURN collect(name)
