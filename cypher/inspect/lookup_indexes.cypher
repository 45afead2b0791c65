// Neo4j's own indexes of labels and edge types. Without them, every match scans the whole graph.
SHOW LOOKUP INDEXES YIELD name
RETURN collect(name)
