MATCH (page:_Records|_Log)
DETACH DELETE page
