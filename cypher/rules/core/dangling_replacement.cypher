// about: A term's replacement is a concept or a relation.
// severity: warning
// for each: Concept, Relation
// depends on: vocabulary
// problem: Its replacement {replacement} is no concept or relation.
// remedy: Add {replacement}, or correct "replaced_by".
WHERE item.replaced_by IS NOT NULL
  AND NOT EXISTS { (:Concept {id: item.replaced_by}) }
  AND NOT EXISTS { (:Relation {id: item.replaced_by}) }
RETURN item, '/replaced_by' AS pointer,
  {replacement: item.replaced_by, absent: ['concept:' + item.replaced_by]} AS detail
