// about: The terms that a fact relies on still mean what they meant when it was established.
// severity: warning
// for each: Fact
// depends on: neighbours
// problem changed: The definition of {term} has changed since this fact was established.
// remedy changed: Check that the fact still holds. If so, record {fingerprint} for {term}; if not, retract it.
// problem removed: It relies on {term}, which no longer exists.
// remedy removed: Bring the term back, or retract the fact.
MATCH (item)-[r:RELIES_ON]->(term:Concept|Relation|Missing)
WHERE item.status <> 'retracted'
  AND (term:Missing OR NOT r.fingerprint IN [term.fingerprint, coalesce(term.fingerprint_v1, term.fingerprint)])
RETURN item, ['definitions', term.id] AS pointer,
  CASE WHEN term:Missing THEN {reason: 'removed', term: term.id, absent: ['concept:' + term.id]}
    ELSE {reason: 'changed', term: term.id, fingerprint: term.fingerprint}
  END AS detail
