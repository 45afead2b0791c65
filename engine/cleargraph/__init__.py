"""An ontology engine: a JSON tree and a Neo4j graph kept the same."""
