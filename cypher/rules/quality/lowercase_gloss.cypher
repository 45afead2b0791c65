// about: A definition begins with a capital, in scripts that have them.
// severity: info
// for each: Concept, Relation
// depends on: vocabulary
// problem: Its gloss begins in lower case.
// remedy: Begin it with a capital.
WHERE item.gloss IS :: STRING NOT NULL
WITH item, split(btrim(item.gloss, $space), ' ')[0] AS word
// A word such as pH is spelled that way on purpose.
WHERE word = toLower(word) AND left(word, 1) <> toUpper(left(word, 1))
RETURN item, '/gloss' AS pointer, {} AS detail
