// about: A value of the form code names a file or folder in the workspace.
// severity: warning
// for each: Entity, Fact
// depends on: neighbours
// needs: Value, Assertion
// unless exists: path
// problem: The workspace has no file {path}.
// remedy: Add the file, or correct the path. It begins at the folder that holds clear/.
MATCH (item)-[r]->(part:Value|Assertion)
WHERE CASE WHEN part:Value THEN $relations[type(r)].form = 'code'
  ELSE part.object_kind = 'code' AND part.status <> 'retracted'
END
WITH item, r, part, CASE WHEN part.value IS :: STRING NOT NULL THEN btrim(part.value, $space) ELSE '' END AS path
// A path that leaves the workspace is another rule's finding, and is never looked up.
WHERE path <> '' AND NOT path =~ '(?s)([A-Za-z]:)?[/\\\\].*' AND NOT '..' IN split(path, ['/', '\\'])
RETURN item,
  CASE WHEN part:Value THEN ['relations', {predicate: type(r), value: path}, 'value']
    ELSE ['assertions', part.index, 'object', 'value']
  END AS pointer,
  {path: path} AS detail
