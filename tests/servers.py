"""The Neo4j that the suite runs against: an outside one, a container, or a private server."""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cleargraph.server import PrivateServer
from cleargraph.settings import Address, Settings

IMAGE = "neo4j:5.26-community"


@contextmanager
def running_server(folder: Path) -> Iterator[Address]:
    """A server for the length of the block. Tests wipe it, even the one that CLEARGRAPH_TEST_URI names."""
    if uri := os.environ.get("CLEARGRAPH_TEST_URI"):
        user = os.environ.get("CLEARGRAPH_TEST_USER") or "neo4j"
        yield Address(uri, user, os.environ.get("CLEARGRAPH_TEST_PASSWORD", ""))
    else:
        with _container() if _docker_answers() else _private(folder) as address:
            yield address


def _docker_answers() -> bool:
    # In a process of its own, because Docker's client leaks its socket when nothing answers. An engine
    # in Windows mode answers, but cannot run the image.
    check = "import docker; print(docker.from_env(timeout=5).info()['OSType'])"
    answer = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=False)
    return answer.stdout.strip() == "linux"


@contextmanager
def _container() -> Iterator[Address]:
    from testcontainers.community.neo4j import Neo4jContainer

    password = secrets.token_hex(24)
    container = Neo4jContainer(IMAGE, username="neo4j", password=password)
    with container.with_env("NEO4J_dbms_usage__report_enabled", "false"):
        yield Address(container.get_connection_url(), password=password, database="neo4j")


@contextmanager
def _private(folder: Path) -> Iterator[Address]:
    # The user's cache and mirror, so that the jars are fetched once. The idle time outlasts any run of
    # tests that need no server, and still ends the server of a run that was killed.
    server = PrivateServer(folder, replace(Settings.from_environment(), idle_seconds=Settings.idle_seconds))
    try:
        yield server.ensure()
    finally:
        server.stop()
