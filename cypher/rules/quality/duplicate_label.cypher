// about: No two active concepts, and no two active relations, have the same label, but for letter case.
// severity: warning
// for each: Concept, Relation
// depends on: vocabulary
// problem: Its label is also that of {other}.
// remedy: Give one of the two a more exact label, or deprecate it.
WHERE item.status = 'active' AND item.label IS :: STRING NOT NULL
WITH item ORDER BY item.id
WITH item:Concept AS is_concept, toLower(btrim(item.label, $space)) AS label, collect(item) AS twins
UNWIND tail(twins) AS item
RETURN item, '/label' AS pointer, {other: twins[0].id} AS detail
