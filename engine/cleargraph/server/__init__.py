"""A private Neo4j: fetched once, started on first use, stopped when idle."""

from cleargraph.server.private import PrivateServer, ServerStatus

__all__ = ["PrivateServer", "ServerStatus"]
