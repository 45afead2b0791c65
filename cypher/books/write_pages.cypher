// Pages are replaced whole.
CALL () {
  UNWIND $dropped AS handle
  MATCH (page)
  WHERE elementId(page) = handle
  DETACH DELETE page
}
UNWIND $pages AS properties
CREATE (page:$($label))
SET page = properties
