// about: No two items of a kind have ids that differ only in letter case, since macOS and Windows would take their
//   files for one.
// severity: error
// for each: Entity, Fact, Lesson, Negative
// depends on: paths
// problem: Its id differs from {other} only in letter case.
// remedy: Rename one of the two.
WITH item, item.id AS id
WHERE CASE WHEN id IS :: STRING NOT NULL THEN id <> toLower(id) END
WITH [label IN ['Entity', 'Fact', 'Lesson', 'Negative'] WHERE label IN labels(item)][0] AS kind,
  toLower(id) AS folded, collect(item) AS capitalised
CALL (kind, folded, capitalised) {
  UNWIND capitalised AS twin RETURN twin
  UNION ALL MATCH (twin:Entity {id: folded}) WHERE kind = 'Entity' RETURN twin
  UNION ALL MATCH (twin:Fact {id: folded}) WHERE kind = 'Fact' RETURN twin
  UNION ALL MATCH (twin:Lesson {id: folded}) WHERE kind = 'Lesson' RETURN twin
  UNION ALL MATCH (twin:Negative {id: folded}) WHERE kind = 'Negative' RETURN twin
}
WITH kind, folded, twin ORDER BY twin.id
WITH kind, folded, collect(twin) AS twins
UNWIND tail(twins) AS item
RETURN item, '/id' AS pointer, {other: twins[0].id} AS detail
