MATCH (f:Fact {status: 'established'})-[:ASSERTS]->(a)-[:SUBJECT]->(e)
RETURN e.id, a.predicate, a.value, a.unit, f.id
