"""Everything that talks to Neo4j. No other package imports the driver."""
