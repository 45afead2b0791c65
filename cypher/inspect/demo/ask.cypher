MATCH (:Concept {id: 'pump'})<-[:IS_A*0..]-(kind) WITH DISTINCT kind
MATCH (kind)<-[:INSTANCE_OF]-(pump)-[:rated_power]->(power)
RETURN pump.id, kind.label, power.value, power.unit ORDER BY pump.id
