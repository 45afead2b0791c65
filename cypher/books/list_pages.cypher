MATCH (page:_Records|_Log)
RETURN collect([page:_Log, elementId(page), page._first, page._mark])
