// about: An active concept's alias is no other name of it, and no name of another active concept. Letter case does
//   not count.
// severity: warning
// for each: Concept
// depends on: vocabulary
// problem repeated: The alias "{alias}" repeats its label or another of its aliases.
// remedy repeated: Remove the alias.
// problem shared: The alias "{alias}" is also a name of {other}.
// remedy shared: Remove it from one of the two, so that the name means one concept.
WHERE item.status = 'active'
WITH item, [] + coalesce(item.aliases, []) AS aliases
UNWIND range(-1, size(aliases) - 1) AS index
WITH item, index, CASE index WHEN -1 THEN item.label ELSE aliases[index] END AS name
WHERE name IS :: STRING NOT NULL AND btrim(name, $space) <> ''
// The name belongs to the first concept that has it as its label, or else as an alias.
WITH item, index, btrim(name, $space) AS name ORDER BY index >= 0, item.id, index
WITH toLower(name) AS folded, collect({item: item, index: index, name: name}) AS uses
UNWIND tail(uses) AS use
WITH use, uses[0].item AS holder
WHERE use.index >= 0
RETURN use.item AS item, ['aliases', use.index] AS pointer,
  {reason: CASE WHEN holder = use.item THEN 'repeated' ELSE 'shared' END, alias: use.name, other: holder.id} AS detail
