"""Looking things up without Cypher."""
