// For a $name that is no id: the ids of each of $labels, and those of the items that are called so.
MATCH (n:Concept|Relation|Entity|Fact|Lesson|Negative)
WHERE n.id IS :: STRING NOT NULL
WITH n, head([label IN labels(n) WHERE label IN $labels]) AS label
WHERE label IS NOT NULL
RETURN label, collect(n.id) AS ids,
  collect(CASE WHEN any(name IN [n.id, n.label] + coalesce(n.aliases, [])
    WHERE toLower(toStringOrNull(name)) = toLower($name)) THEN n.id END) AS called
