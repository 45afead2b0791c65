// Among $handles, or everywhere if that is null: remove what exists only for an edge that is gone,
// and let evidence show the fullest record that a fact has of it.
CALL () {
  MATCH (n:Missing|Value|Assertion|Evidence)
  WHERE $handles IS NULL AND COUNT { (n)<--() } = 0
  RETURN n
  UNION ALL
  UNWIND $handles AS handle
  MATCH (n:Missing|Evidence)
  WHERE elementId(n) = handle
  RETURN n
}
CALL (n) {
  MATCH (n:Evidence)<-[r:SUPPORTED_BY]-(fact)
  WITH r ORDER BY size(keys(r)) DESC, fact.id LIMIT 1
  SET n = properties(r)
}
WITH n
WHERE CASE WHEN n:Assertion THEN COUNT { (n)<--() } ELSE COUNT { (n)--() } END = 0
DETACH DELETE n
