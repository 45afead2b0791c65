// For each of the concepts $ids that has entities: [id, their number, the first $limit as [id, label]].
MATCH (concept:Concept)<-[:INSTANCE_OF]-(entity:Entity)
WHERE concept.id IN $ids AND entity.id IS :: STRING NOT NULL
WITH concept, entity ORDER BY entity.id
WITH concept, count(*) AS total, collect(entity)[..$limit] AS first
RETURN collect([concept.id, total, [entity IN first | [entity.id, toStringOrNull(entity.label)]]])
