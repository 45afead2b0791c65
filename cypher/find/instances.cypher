// For each of the concepts $ids that has entities: [id, their number, the first $limit as [id, label]].
UNWIND $ids AS id
MATCH (concept:Concept {id: id})
USING INDEX concept:Concept(id)
UNWIND [(concept)<-[:INSTANCE_OF]-(other) | other] AS entity
WITH id, entity WHERE entity:Entity AND entity.id IS :: STRING NOT NULL
WITH id, entity ORDER BY entity.id
WITH id, count(*) AS total, collect(entity)[..$limit] AS first
RETURN collect([id, total, [entity IN first | [entity.id, toStringOrNull(entity.label)]]])
