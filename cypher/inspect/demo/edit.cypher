MATCH (:Entity {id: 'intake_pump_2'})-[:rated_power]->(power)
SET power.value = 55
