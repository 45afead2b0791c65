// about: No concept is its own ancestor, and no entity is part of itself. Items that lead to each other make one
//   finding, on the first of them by id.
// severity: error
// for each: Concept, Entity
// depends on: paths
// problem: These lead back to themselves through their parents: {members}.
// remedy: Move one of the files out of its folder, or remove an entry from "also_is_a".
MATCH (item)-[:IS_A|PART_OF]->(parent)
// The first member of a cycle has a parent and a child that do not come before it. Few others have.
WHERE parent.id >= item.id AND EXISTS { (item)<-[:IS_A|PART_OF]-(child) WHERE child.id >= item.id }
CALL (parent) {
  MATCH (parent)-[:IS_A|PART_OF*0..]->(above)
  RETURN collect(DISTINCT above) AS ancestors
}
WITH DISTINCT CASE WHEN item IN ancestors THEN item END AS item
WHERE item IS NOT NULL
CALL (item) {
  CALL (item) {
    MATCH (item)-[:IS_A|PART_OF*0..]->(other) RETURN DISTINCT other
    UNION ALL
    MATCH (item)<-[:IS_A|PART_OF*0..]-(other) RETURN DISTINCT other
  }
  WITH other, count(*) AS directions
  WHERE directions = 2
  WITH other.id AS id ORDER BY id
  RETURN collect(id) AS members
}
WITH item, members
WHERE members[0] = item.id
MATCH (item)-[r:IS_A|PART_OF]->(parent)
WHERE parent.id IN members
WITH item, members, min(CASE WHEN r.primary = false THEN parent.id END) AS further
RETURN item, CASE WHEN further IS NULL THEN [] ELSE ['also_is_a', [further]] END AS pointer,
  {members: members} AS detail
