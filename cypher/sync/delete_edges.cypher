// A part goes with the last edge to it. Returns the handles of whatever else may now be unused.
UNWIND $handles AS handle
MATCH ()-[r]->(t)
WHERE elementId(r) = handle
DELETE r
WITH DISTINCT t
WHERE (t:Value OR t:Assertion) AND COUNT { (t)<--() } = 0
WITH t, [(t)-->(stand_in:Missing) | elementId(stand_in)] AS loose
DETACH DELETE t
WITH loose
UNWIND loose AS handle
RETURN collect(DISTINCT handle)
