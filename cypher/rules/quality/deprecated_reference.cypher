// about: Nothing active has a deprecated term as its parent, domain, range, type or replacement.
// severity: warning
// for each: Concept, Relation, Entity
// depends on: neighbours
// remedy: Refer to an active term, such as the one that replaces {term}.
// problem parent: Its parent {term} is deprecated.
// problem domain: Its domain {term} is deprecated.
// problem range: Its range {term} is deprecated.
// problem type: Its type {term} is deprecated.
// problem replaced_by: Its replacement {term} is deprecated too.
CALL (item) {
  MATCH (item)-[r:IS_A|DOMAIN|RANGE|INSTANCE_OF]->(term:Concept)
  WHERE item:Entity OR item.status = 'active'
  RETURN term, r.primary AS primary,
    CASE type(r) WHEN 'IS_A' THEN 'parent' WHEN 'INSTANCE_OF' THEN 'type' ELSE toLower(type(r)) END AS reason
  UNION ALL
  MATCH (term:Concept {id: item.replaced_by}) WHERE NOT item:Entity
  RETURN term, null AS primary, 'replaced_by' AS reason
  UNION ALL
  MATCH (term:Relation {id: item.replaced_by}) WHERE NOT item:Entity
  RETURN term, null AS primary, 'replaced_by' AS reason
}
WITH item, term, primary, reason
WHERE term.status = 'deprecated'
RETURN item,
  CASE WHEN reason <> 'parent' THEN [reason] WHEN primary THEN [] ELSE ['also_is_a', [term.id]] END AS pointer,
  {reason: reason, term: term.id} AS detail
