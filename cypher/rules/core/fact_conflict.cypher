// about: Facts that still stand agree with each other, and with the entity's own edges, on a functional relation.
//   Quantities are compared in base units. Disjoint scopes and differing qualifiers are no conflict.
// severity: warning
// for each: Fact
// depends on: neighbours
// needs: $functional
// problem fact: It gives {value} for {predicate} of {subject}, but the fact {other} gives {other_value}.
// remedy fact: Retract the fact that is wrong, or give each the scope in which it holds.
// problem edge: It gives {value} for {predicate} of {subject}, but that entity's file gives {other_value}.
// remedy edge: Correct the entity's edge, or retract the fact.
MATCH (item)-[:ASSERTS]->(:Assertion)-[:SUBJECT]->(subject)
WITH DISTINCT subject
CALL (subject) {
  MATCH (subject)<-[:SUBJECT]-(said:Assertion)<-[:ASSERTS]-(fact:Fact)
  WHERE $functional[said.predicate] AND said.status <> 'retracted'
    AND said.object_kind = coalesce($relations[said.predicate].form, 'instance')
  OPTIONAL MATCH (said)-[:OBJECT]->(object)
  RETURN fact, said.index AS index, said.predicate AS predicate, said.qualifiers_json AS qualifiers,
    coalesce(object, said) AS end
  UNION ALL
  MATCH (subject)-[r]->(end:Entity|Value|Missing)
  WHERE $functional[type(r)] AND end:Value = ($relations[type(r)].form IS NOT NULL)
  RETURN null AS fact, null AS index, type(r) AS predicate, null AS qualifiers, end
}
WITH subject, predicate, qualifiers, fact, index, end, CASE
  WHEN $relations[predicate].form IS NULL THEN end.id
  WHEN $relations[predicate].form = 'quantity'
    THEN CASE WHEN end.base_value IS NOT NULL THEN [end.base_value, end.base_unit] END
  WHEN end.value IS :: STRING NOT NULL THEN nullIf(btrim(end.value, $space), '')
END AS meaning
WHERE meaning IS NOT NULL
WITH subject, predicate, qualifiers, {
  fact: fact, id: coalesce(fact.id, ''), index: index, meaning: meaning,
  shown: coalesce(end.id, coalesce(toString(end.value), end.value_json) + coalesce(' ' + end.unit, '')),
  names: coalesce(fact.condition_names, []), values: coalesce(fact.condition_values, []),
  ranges: [n IN range(0, coalesce(size(fact.range_names), 0) - 1) WHERE fact.range_units[n] <> '' |
    {quantity: [fact.range_names[n], fact.range_units[n]], low: fact.range_lows[n], high: fact.range_highs[n]}]
} AS claim
// A long series on one subject must not be compared pair by pair. First, ranges of one quantity are cut into stretches
// wherever all before have ended, and the stretch counts as one more condition.
ORDER BY claim.ranges[0].low
WITH subject, predicate, qualifiers, claim.ranges[0].quantity AS quantity, collect(claim) AS series
CALL (series) {
  UNWIND series AS claim
  WITH claim.ranges[0].high AS high ORDER BY high
  RETURN collect(high) AS highs
}
WITH subject, predicate, qualifiers, quantity, series,
  [0] + [n IN range(1, size(highs) - 1) WHERE series[n].ranges[0].low > highs[n - 1]] + [size(series)] AS cuts
UNWIND range(0, size(cuts) - 2) AS stretch
UNWIND series[cuts[stretch]..cuts[stretch + 1]] AS given
WITH subject, predicate, qualifiers,
  given {.*, names: given.names + [coalesce(quantity, [])], values: given.values + [stretch]} AS claim
ORDER BY claim.id, claim.index, claim.shown
// Then claims are compared in groups: those with one meaning cannot conflict, nor can those that give the same
// conditions other values.
WITH subject, predicate, qualifiers, claim.names AS names, claim.values AS values, claim.meaning AS meaning,
  collect(claim) AS claims
WITH subject, predicate, qualifiers, names, values, collect(claims) AS sides
WITH subject, predicate, qualifiers, names, collect(sides) AS situations
WITH subject, predicate, qualifiers, collect({names: names, situations: situations}) AS families
UNWIND families AS family
UNWIND family.situations AS sides
WITH subject, predicate, sides, sides[0][0] AS own, [other IN families WHERE other.names <> family.names] AS others
WITH subject, predicate, sides, [sides] + reduce(found = [], other IN others | found + [
  situation IN other.situations WHERE none(n IN range(0, size(other.names) - 1) WHERE any(
    m IN range(0, size(own.names) - 1)
    WHERE own.names[m] = other.names[n] AND own.values[m] <> situation[0][0].values[n]
  ))
]) AS overlapping
UNWIND sides AS side
UNWIND side AS claim
CALL (claim, overlapping) {
  UNWIND CASE WHEN claim.fact IS NOT NULL THEN overlapping END AS situation
  UNWIND situation AS rivals
  UNWIND CASE WHEN rivals[0].meaning <> claim.meaning THEN rivals END AS rival
  WITH rival
  WHERE rival.id <> claim.id AND none(a IN claim.ranges WHERE any(
    b IN rival.ranges WHERE (a.high < b.low OR b.high < a.low) AND a.quantity = b.quantity
  ))
  RETURN rival LIMIT 1
}
RETURN claim.fact AS item, ['assertions', claim.index, 'object', 'value'] AS pointer, {
  reason: CASE WHEN rival.fact IS NULL THEN 'edge' ELSE 'fact' END, subject: subject.id, predicate: predicate,
  value: claim.shown, other: rival.id, other_value: rival.shown
} AS detail
