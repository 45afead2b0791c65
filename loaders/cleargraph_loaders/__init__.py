"""The `clear/` file format: models, graph shapes, reading and writing. Knows no Neo4j."""
