// about: The assertions of a fact that still stands fit the ontology as it is now, and name entities that exist.
// severity: warning
// for each: Fact
// depends on: neighbours
// remedy: Correct the assertion or the ontology, or retract the fact.
// problem assertions_shape: "assertions" must be a list or null.
// problem assertion_shape: An assertion must be an object.
// problem predicate_required: An assertion has no predicate.
// problem predicate_unknown: The predicate {predicate} is no relation.
// problem predicate_not_predicate: The predicate {predicate} is a concept, not a relation.
// problem subject_required: The assertion of {predicate} has no subject with an id.
// problem subject_type_required: The domain of {predicate} is {expected}, so the subject needs a type.
// problem subject_type_mismatch: The domain of {predicate} is {expected}, and {type} is no kind of {expected}.
// problem subject_type_unknown: The subject's type {type} is no concept.
// problem subject_type_not_term: The subject's type {type} is a relation, not a concept.
// problem subject_type_deprecated: The subject's type {type} is deprecated.
// problem assert_subject_unknown: No entity has the id and the type of the subject {subject}.
// problem object_required: The assertion of {predicate} has no object.
// problem object_kind_unknown: The object's kind must be instance, statement, quantity, formula, code or reference.
// problem object_form_mismatch: The object of {predicate} must be of the kind {expected}, not {kind}.
// problem object_type_mismatch: The range of {predicate} is {expected}, and {type} is no kind of {expected}.
// problem object_unknown: The object {object} is no entity.
// problem object_value_required: The value of {predicate} must be text that is not blank.
// problem object_value_too_long: The statement for {predicate} is longer than 2000 characters.
// problem object_quantity_shape: The value of {predicate} must be a number.
// problem object_unit_required: The quantity for {predicate} has no unit.
// problem object_code_absolute: The code path {object} is absolute.
// problem object_code_escape: The code path {object} has a ".." in it.
// problem qualifiers_shape: "qualifiers" must be an object or null.
// problem assertion_self_conflict: The relation {predicate} is functional, but the fact gives {subject} several values.
WHERE item.status <> 'retracted'
OPTIONAL MATCH (item)-[:ASSERTS]->(a:Assertion)
OPTIONAL MATCH (a)-[:SUBJECT]->(subject)
OPTIONAL MATCH (a)-[:OBJECT]->(object)
WITH item, a, subject, object, $relations[a.predicate] AS relation,
  CASE WHEN a.value IS :: STRING NOT NULL THEN btrim(a.value, $space) ELSE '' END AS text
ORDER BY a.index
WITH item, subject, a.predicate AS predicate, a.qualifiers_json AS qualifiers, collect({
  a: a, object: object, relation: relation, text: text,
  meaning: CASE WHEN relation.functional AND a.object_kind = coalesce(relation.form, 'instance') THEN
    coalesce(object.id, CASE WHEN a.base_value IS NOT NULL THEN [a.base_value, a.base_unit] END, nullIf(text, ''))
  END
}) AS alike
UNWIND range(0, size(alike) - 1) AS n
WITH item, subject, predicate, alike[n].a AS a, alike[n].object AS object, alike[n].relation AS relation,
  alike[n].text AS text, n > 0 AND alike[n].meaning <> alike[n - 1].meaning AS contradicts
OPTIONAL MATCH (type:Concept {id: a.subject_type})
CALL (type) {
  MATCH (type)-[:IS_A*0..]->(above)
  RETURN collect(DISTINCT above) AS above_subject
}
CALL (a) {
  MATCH (:Concept {id: a.object_type})-[:IS_A*0..]->(above)
  RETURN collect(DISTINCT above) AS above_object
}
CALL (subject) {
  MATCH (subject)-[:INSTANCE_OF]->()-[:IS_A*0..]->(above)
  RETURN collect(DISTINCT above) AS above_entity
}
UNWIND CASE
  WHEN a IS NULL THEN [CASE WHEN item.assertions_json IS NOT NULL THEN {reason: 'assertions_shape'} END]
  WHEN a.malformed_json IS NOT NULL THEN [{reason: 'assertion_shape', at: []}]
  WHEN predicate IS NULL THEN [{reason: 'predicate_required', at: ['predicate']}]
  WHEN relation IS NULL THEN [{
    reason: CASE WHEN EXISTS { (:Concept {id: predicate}) } THEN 'predicate_not_predicate' ELSE 'predicate_unknown' END,
    at: ['predicate'], absent: ['relation:' + predicate]
  }]
  ELSE [
    CASE
      WHEN subject IS NULL THEN {reason: 'subject_required', at: ['subject']}
      WHEN a.subject_type IS NULL THEN CASE WHEN relation.domain IS NOT NULL
        THEN {reason: 'subject_type_required', at: ['subject'], expected: relation.domain} END
      WHEN type IS NULL THEN {
        reason: CASE WHEN $relations[a.subject_type] IS NULL
          THEN 'subject_type_unknown' ELSE 'subject_type_not_term' END,
        at: ['subject', 'type'], type: a.subject_type, absent: ['concept:' + a.subject_type]
      }
      WHEN relation.domain IS NOT NULL AND none(c IN above_subject WHERE c.id = relation.domain) THEN {
        reason: 'subject_type_mismatch', at: ['subject', 'type'], type: type.id, expected: relation.domain,
        absent: [c IN above_subject WHERE c:Missing | 'concept:' + c.id]
      }
      WHEN type.status = 'deprecated' THEN {reason: 'subject_type_deprecated', at: ['subject', 'type'], type: type.id}
    END,
    // A subject that the fact also has as an object is reported there.
    CASE
      WHEN subject:Missing THEN CASE WHEN NOT EXISTS { (item)-[:ASSERTS]->()-[:OBJECT]->(subject) }
        THEN {reason: 'assert_subject_unknown', at: ['subject', 'id'], absent: ['entity:' + subject.id]} END
      WHEN subject:Entity AND type IS NOT NULL AND NOT type IN above_entity THEN {
        reason: 'assert_subject_unknown', at: ['subject', 'type'],
        absent: [c IN above_entity WHERE c:Missing | 'concept:' + c.id]
      }
    END,
    CASE
      WHEN a.object_kind IS NULL THEN {reason: 'object_required', at: ['object']}
      WHEN NOT a.object_kind IN ['instance', 'statement', 'quantity', 'formula', 'code', 'reference']
        THEN {reason: 'object_kind_unknown', at: ['object', 'kind']}
      WHEN a.object_kind <> coalesce(relation.form, 'instance') THEN {
        reason: 'object_form_mismatch', at: ['object', 'kind'], kind: a.object_kind,
        expected: coalesce(relation.form, 'instance')
      }
      WHEN relation.range IS NOT NULL AND a.object_type IS NOT NULL
        AND none(c IN above_object WHERE c.id = relation.range) THEN {
        reason: 'object_type_mismatch', at: ['object', 'type'], type: a.object_type, expected: relation.range,
        absent: [c IN above_object WHERE c:Missing | 'concept:' + c.id] + ['concept:' + a.object_type]
      }
      WHEN object:Entity THEN null
      WHEN object:Missing OR (a.object_kind = 'instance' AND text <> '') THEN {
        reason: 'object_unknown', at: ['object', 'value'], object: coalesce(object.id, text),
        absent: ['entity:' + coalesce(object.id, text)]
      }
      WHEN a.object_kind = 'quantity' THEN CASE
        WHEN NOT (a.value IS :: INTEGER NOT NULL | FLOAT NOT NULL OR coalesce(a.value_json =~ '-?\\d+', false))
          THEN {reason: 'object_quantity_shape', at: ['object', 'value']}
        WHEN a.unit IS NULL THEN {reason: 'object_unit_required', at: ['object']}
      END
      WHEN text = '' THEN {reason: 'object_value_required', at: ['object', 'value']}
      // The format counts UTF-16 code units, and Cypher counts characters.
      WHEN a.object_kind = 'statement' AND size(a.value) > 1000 AND size(a.value) + size([
        n IN range(0, 2000) WHERE substring(a.value, n, 1) =~ '[\\x{10000}-\\x{10FFFF}]'
      ]) > 2000 THEN {reason: 'object_value_too_long', at: ['object', 'value']}
      WHEN a.object_kind = 'code' AND text =~ '(?s)([A-Za-z]:)?[/\\\\].*'
        THEN {reason: 'object_code_absolute', at: ['object', 'value'], object: text}
      WHEN a.object_kind = 'code' AND '..' IN split(text, ['/', '\\'])
        THEN {reason: 'object_code_escape', at: ['object', 'value'], object: text}
    END,
    CASE WHEN NOT a.qualifiers_json STARTS WITH '{' THEN {reason: 'qualifiers_shape', at: ['qualifiers']} END,
    CASE WHEN contradicts AND subject IS NOT NULL THEN {reason: 'assertion_self_conflict', at: ['object', 'value']} END
  ]
END AS fault
WITH item, a, subject, predicate, fault
WHERE fault IS NOT NULL
RETURN item, CASE WHEN a IS NULL THEN ['assertions'] ELSE ['assertions', a.index] + fault.at END AS pointer,
  fault {.*, predicate: predicate, subject: subject.id} AS detail
