// about: No two facts that still stand have the same text, but for letter case, and the same scope.
// severity: warning
// for each: Fact
// depends on: facts
// problem: It repeats the fact {other}.
// remedy: Retract one of the two.
WHERE item.status <> 'retracted'
WITH item ORDER BY item.at IS NOT NULL, item.at, item.id
WITH toLower(btrim(item.text, $space)) AS text, item.scope_spec_json AS scope, collect(item) AS twins
UNWIND tail(twins) AS item
RETURN item, '/text' AS pointer, {other: twins[0].id} AS detail
