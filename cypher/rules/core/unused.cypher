// about: An active concept is a parent, a domain, a range or the type of an entity or of a fact's subject. An active
//   relation has an edge or an assertion.
// severity: info
// for each: Concept, Relation
// depends on: neighbours
// problem: Nothing uses it.
// remedy: Use it, remove it, or set its "status" to deprecated.
WHERE NOT EXISTS { (item)<-[:INSTANCE_OF|IS_A|DOMAIN|RANGE|PREDICATE]-(:Entity|Concept|Relation|Assertion) }
WITH item
WHERE item.status = 'active' AND NOT (item:Relation AND item.id IN $predicates)
WITH collect(item) AS idle
WITH idle, COLLECT { MATCH (a:Assertion) WHERE a.subject_type IS NOT NULL RETURN DISTINCT a.subject_type } AS types
UNWIND idle AS item
WITH item
WHERE item:Relation OR NOT item.id IN types
RETURN item, '' AS pointer, {} AS detail
