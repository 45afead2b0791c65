// about: No two concepts or relations have the same iri.
// severity: error
// for each: Concept, Relation
// depends on: vocabulary
// problem: Its iri is also that of {other}.
// remedy: Give each term an iri of its own.
WHERE item.iri IS NOT NULL
WITH item ORDER BY item.id
WITH item.iri AS iri, collect(item) AS twins
UNWIND tail(twins) AS item
RETURN item, '/iri' AS pointer, {other: twins[0].id} AS detail
