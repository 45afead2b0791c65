// about: Every concept has a definition.
// severity: warning
// for each: Concept
// depends on: vocabulary
// problem: The concept has no gloss.
// remedy: Add "gloss", a sentence that says what belongs to it.
WHERE item.gloss IS NULL
RETURN item, '/gloss' AS pointer, {} AS detail
