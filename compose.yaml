# A Neo4j for several workspaces or people to share. See docs/server.md.
name: cleargraph

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    ports:
      - "${CLEARGRAPH_BIND:-127.0.0.1}:${CLEARGRAPH_PORT:-7687}:7687"
    environment:
      NEO4J_AUTH: "neo4j/${CLEARGRAPH_PASSWORD:?set it to 8 or more characters, without a slash}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_server_http_enabled: "false"
      # LOAD CSV would let any client read files and call URLs as the server.
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: "0.0.0.0/0,::/0"
      NEO4J_server_memory_heap_max__size: "${CLEARGRAPH_HEAP_MB:-1200}m"
      NEO4J_server_memory_pagecache_size: 256m
    volumes:
      - data:/data
    healthcheck:
      # Bolt opens once the databases have started.
      test: ["CMD", "bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/7687"]
      interval: 5s
      start_period: 2m
    stop_grace_period: 1m

volumes:
  data:
