// about: An entity's edge fits its relation: the domain, the range and the form of its value.
// severity: error
// for each: Entity
// depends on: neighbours
// suspects: edges
// problem predicate_deprecated: The relation {predicate} is deprecated.
// remedy predicate_deprecated: Use its replacement, or remove the edge.
// problem subject_type_mismatch: The domain of {predicate} is {expected}, and {type} is no kind of {expected}.
// remedy subject_type_mismatch: Correct the entity's type or the predicate, or widen the relation's domain.
// problem subject_type_deprecated: It has a {predicate} edge, but its type {type} is deprecated.
// remedy subject_type_deprecated: Give the entity a type that is active.
// problem object_form_mismatch: The range of {predicate} is {expected}, so the edge needs "{key}".
// remedy object_form_mismatch: Use "object" where the range is a concept, and "value" where it is a form.
// problem object_type_mismatch: The range of {predicate} is {expected}, and {object} has the type {type}, which is
//   no kind of {expected}.
// remedy object_type_mismatch: Correct the object or its type, or widen the relation's range.
// problem object_value_required: The value of {predicate} must be text that is not blank.
// remedy object_value_required: Write the value in quotes, or remove the edge.
// problem object_value_too_long: The statement for {predicate} is longer than 2000 characters.
// remedy object_value_too_long: Shorten it, or split it over several edges.
// problem object_quantity_shape: The value of {predicate} must be a number.
// remedy object_quantity_shape: Write the number without quotes, and its unit under "unit".
// problem object_unit_required: The quantity for {predicate} has no unit.
// remedy object_unit_required: Add "unit" to the edge, or to the relation's range.
// problem object_code_absolute: The code path {object} is absolute.
// remedy object_code_absolute: Give the path from the workspace's folder.
// problem object_code_escape: The code path {object} has a ".." in it.
// remedy object_code_escape: Give the path from the workspace's folder, and stay inside it.
MATCH (item)-[:INSTANCE_OF]->(type:Concept)
// The hierarchy is walked once for each type, not for each edge.
WITH type, collect(item) AS items
CALL (type) {
  MATCH (type)-[:IS_A*0..]->(above)
  RETURN collect(DISTINCT above) AS above_subject
}
WITH type, items, [c IN above_subject | c.id] AS subject_kinds,
  [c IN above_subject WHERE c:Missing | 'concept:' + c.id] AS subject_gaps
UNWIND items AS item
MATCH (item)-[r]->(target:Entity|Value|Missing)
WHERE $relations[type(r)] IS NOT NULL
OPTIONAL MATCH (target)-[:INSTANCE_OF]->(other:Concept)
WITH other, collect({
  item: item, type: type, r: r, target: target, gaps: subject_gaps, fits: $relations[type(r)].domain IN subject_kinds
}) AS edges
CALL (other) {
  MATCH (other)-[:IS_A*0..]->(above)
  RETURN collect(DISTINCT above) AS above_object
}
WITH other, edges, [c IN above_object | c.id] AS object_kinds,
  [c IN above_object WHERE c:Missing | 'concept:' + c.id] AS object_gaps
UNWIND edges AS edge
WITH edge, other, object_kinds, object_gaps, edge.item AS item, edge.type AS type, edge.r AS r, edge.target AS target,
  $relations[type(edge.r)] AS relation,
  CASE WHEN edge.target.value IS :: STRING NOT NULL THEN btrim(edge.target.value, $space) ELSE '' END AS text
UNWIND [
  CASE WHEN relation.deprecated THEN {reason: 'predicate_deprecated', key: 'predicate'} END,
  CASE WHEN NOT edge.fits THEN {
    reason: 'subject_type_mismatch', key: 'predicate', type: type.id, expected: relation.domain, absent: edge.gaps
  } END,
  CASE WHEN type.status = 'deprecated' THEN {reason: 'subject_type_deprecated', key: 'predicate', type: type.id} END,
  CASE
    WHEN target:Missing THEN null
    WHEN target:Value AND relation.form IS NULL
      THEN {reason: 'object_form_mismatch', key: 'object', expected: relation.named_range}
    WHEN target:Entity AND relation.form IS NOT NULL
      THEN {reason: 'object_form_mismatch', key: 'value', expected: relation.form}
    WHEN target:Entity THEN CASE WHEN other IS NOT NULL AND NOT relation.range IN object_kinds THEN {
      reason: 'object_type_mismatch', key: 'object', type: other.id, expected: relation.range, absent: object_gaps
    } END
    WHEN relation.form = 'quantity' THEN CASE
      WHEN NOT (target.value IS :: INTEGER NOT NULL | FLOAT NOT NULL OR coalesce(target.value_json =~ '-?\\d+', false))
        THEN {reason: 'object_quantity_shape', key: 'value'}
      WHEN target.unit IS NULL THEN {reason: 'object_unit_required', key: 'value'}
    END
    WHEN text = '' THEN {reason: 'object_value_required', key: 'value'}
    // The format counts UTF-16 code units, and Cypher counts characters.
    WHEN relation.form = 'statement' AND size(target.value) > 1000 AND size(target.value) + size([
      n IN range(0, 2000) WHERE substring(target.value, n, 1) =~ '[\\x{10000}-\\x{10FFFF}]'
    ]) > 2000 THEN {reason: 'object_value_too_long', key: 'value'}
    WHEN relation.form = 'code' AND text =~ '(?s)([A-Za-z]:)?[/\\\\].*'
      THEN {reason: 'object_code_absolute', key: 'value'}
    WHEN relation.form = 'code' AND '..' IN split(text, ['/', '\\']) THEN {reason: 'object_code_escape', key: 'value'}
  END
] AS fault
WITH item, r, target, fault
WHERE fault IS NOT NULL
RETURN item, ['relations', {predicate: type(r), object: target.id, value: target.value}, fault.key] AS pointer,
  fault {.*, predicate: type(r), object: coalesce(target.id, target.value)} AS detail
