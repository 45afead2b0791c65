// about: No two active terms have the same definition, but for letter case.
// severity: warning
// for each: Concept, Relation
// depends on: vocabulary
// problem: Its gloss is also that of {other}.
// remedy: Say what tells the two apart, or deprecate one.
WHERE item.status = 'active' AND item.gloss IS :: STRING NOT NULL
WITH item ORDER BY item.id
WITH toLower(btrim(item.gloss, $space)) AS gloss, collect(item) AS twins
UNWIND tail(twins) AS item
RETURN item, '/gloss' AS pointer, {other: twins[0].id} AS detail
