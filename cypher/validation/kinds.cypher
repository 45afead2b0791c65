// The active concepts, grouped by the domains and ranges among $bounds that they are kinds of.
CALL () {
  UNWIND $bounds AS bound
  CALL (bound) {
    MATCH (:Concept {id: bound})<-[:IS_A*0..]-(concept)
    RETURN DISTINCT concept
  }
  RETURN concept, bound
  UNION ALL
  MATCH (concept:Concept)
  RETURN concept, '' AS bound
}
WITH concept, collect(bound) AS bounds
WHERE concept.status = 'active' AND concept.id IS :: STRING NOT NULL
RETURN bounds, collect(concept.id) AS concepts
