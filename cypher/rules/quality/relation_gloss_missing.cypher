// about: Every active relation has a definition.
// severity: warning
// for each: Relation
// depends on: vocabulary
// problem: The relation has no gloss.
// remedy: Add "gloss", a sentence that says when it holds.
WHERE item.gloss IS NULL AND item.status = 'active'
RETURN item, '/gloss' AS pointer, {} AS detail
