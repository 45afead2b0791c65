// about: Every concept, relation and entity has a label.
// severity: error
// for each: Concept, Relation, Entity
// depends on: neighbours
// problem: It has no label.
// remedy: Add "label", the name that people use for it.
WHERE item.label IS NULL
RETURN item, '/label' AS pointer, {} AS detail
