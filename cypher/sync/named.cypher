// [name, handle] for each item whose label or alias is a key of $names.
MATCH (n:Concept|Relation|Entity)
UNWIND [name IN [n.label] + coalesce(n.aliases, []) WHERE name IS :: STRING NOT NULL AND $names[name]] AS name
RETURN collect(DISTINCT [name, elementId(n)])
