// about: An entity says how it is known, and each of its edges has evidence.
// severity: error
// for each: Entity
// depends on: neighbours
// problem basis: The entity has no basis.
// remedy basis: Add "basis", a sentence on how it is known.
// problem provenance: The entity's provenance lacks a kind or a ref.
// remedy provenance: Give "provenance" a "kind" (url, named or backref) and a "ref".
// problem evidence: The evidence of its {predicate} edge lacks a kind or a ref.
// remedy evidence: Give the edge's "evidence" a "kind" (url, named or backref) and a "ref".
MATCH (item)-[r]->(target)
// An entity has one INSTANCE_OF edge, which stands for the entity itself here and spares a second scan.
WHERE CASE type(r)
  WHEN 'INSTANCE_OF' THEN item.basis IS NULL OR item.provenance_kind IS NULL OR item.provenance_ref IS NULL
  ELSE (r.evidence_kind IS NULL OR r.evidence_ref IS NULL)
    AND type(r) <> toUpper(type(r)) AND target:Entity|Value|Missing
END
UNWIND CASE WHEN r:INSTANCE_OF THEN [
  CASE WHEN item.basis IS NULL THEN 'basis' END,
  CASE WHEN item.provenance_kind IS NULL OR item.provenance_ref IS NULL THEN 'provenance' END
] ELSE ['evidence'] END AS reason
WITH item, r, target, reason
WHERE reason IS NOT NULL
RETURN item,
  CASE WHEN r:INSTANCE_OF THEN [reason] ELSE [
    'relations',
    {
      predicate: type(r), object: target.id, value: target.value,
      evidence: {kind: r.evidence_kind, ref: r.evidence_ref}
    },
    'evidence'
  ] END AS pointer,
  CASE WHEN r:INSTANCE_OF THEN {reason: reason}
    ELSE {reason: reason, predicate: type(r), object: coalesce(target.id, target.value)}
  END AS detail
