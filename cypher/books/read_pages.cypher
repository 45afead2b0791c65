UNWIND $handles AS handle
MATCH (page)
WHERE elementId(page) = handle
RETURN handle, properties(page) AS properties
