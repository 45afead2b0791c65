// about: No label, alias or gloss begins or ends with white space, and no label or alias holds a tab, a line break or
//   two spaces in a row.
// severity: warning
// for each: Concept, Relation, Entity
// depends on: neighbours
// problem: There is stray white space in "{field}".
// remedy: Remove it.
WITH item, [] + coalesce(item.aliases, []) AS aliases
UNWIND [['label', item.label], ['gloss', item.gloss]] + [
  n IN range(0, size(aliases) - 1) | ['aliases', aliases[n], n]
] AS entry
WITH item, entry, entry[0] AS field, entry[1] AS text
WHERE CASE WHEN text IS :: STRING NOT NULL AND NOT (item:Entity AND field = 'gloss') THEN
  text <> btrim(text, $space) OR (field <> 'gloss' AND any(gap IN ['  ', '\t', '\n', '\r'] WHERE text CONTAINS gap))
END
RETURN item, [field] + entry[2..] AS pointer, {field: field} AS detail
