// about: A term that names a replacement is deprecated.
// severity: warning
// for each: Concept, Relation
// depends on: vocabulary
// problem: It is replaced by {replacement}, but is still active.
// remedy: Set its "status" to deprecated, or remove "replaced_by".
WHERE item.replaced_by IS NOT NULL AND item.status = 'active'
RETURN item, '/replaced_by' AS pointer, {replacement: item.replaced_by} AS detail
