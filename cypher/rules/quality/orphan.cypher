// about: An active concept has a parent or a child. If the parameter roots lists any concepts, only those may be
//   without a parent.
// severity: info
// for each: Concept
// depends on: vocabulary
// parameter: roots = []
// problem: The concept has no parent.
// remedy: Move its file into its parent's folder, or list it in the rule's parameter roots.
WHERE item.status = 'active' AND NOT item.id IN $roots AND NOT EXISTS { (item)-[:IS_A]->(:Concept|Missing) }
  AND (size($roots) > 0 OR NOT EXISTS { (item)<-[:IS_A]-(:Concept) })
RETURN item, '' AS pointer, {} AS detail
