// The handles of the entities that may have an edge that does not fit its relation. It errs on the side of naming one.
// $domains and $ranges give the concept that each relation asks for: blank for any, and no id if nothing can fit.
CALL () {
  CALL () {
    UNWIND $bounds.ids AS bound
    CALL (bound) {
      MATCH (:Concept {id: bound})<-[:IS_A*0..]-(concept)
      RETURN DISTINCT concept
    }
    RETURN concept, bound
    UNION ALL
    MATCH (concept:Concept|Missing)
    RETURN concept, '' AS bound
  }
  WITH concept, collect(bound) AS bounds
  WITH concept, CASE concept.status WHEN 'deprecated' THEN [] ELSE bounds END AS kinds
  MATCH (concept)<-[:INSTANCE_OF]-(entity)
  WITH entity, kinds
  // Each end of an edge is judged from its own side. Looking up the type at the other end takes twice as long.
  MATCH (entity)-[r]-(other)
  WHERE NOT CASE WHEN startNode(r) = entity THEN $domains[type(r)] ELSE $ranges[type(r)] END IN kinds OR other = entity
  RETURN startNode(r) AS suspect
  UNION ALL
  MATCH (value:Value)
  WITH value
  MATCH (value)<-[r]-(suspect)
  WHERE NOT CASE $relations[type(r)].form
    WHEN 'quantity' THEN value.base_value IS NOT NULL
    WHEN 'statement', 'formula', 'reference' THEN CASE
      WHEN value.value IS :: STRING NOT NULL THEN size(value.value) <= 1000 AND btrim(value.value, $space) <> ''
      ELSE false
    END
    ELSE false
  END
  RETURN suspect
}
RETURN collect(DISTINCT elementId(suspect))
