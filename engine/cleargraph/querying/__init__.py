"""Running users' Cypher, and telling them what there is to ask about."""
