"""One private server for all these tests. Each asks for it anew, so none depends on another's leftovers."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pytest

from cleargraph.server import PrivateServer
from cleargraph.settings import Settings


@pytest.fixture(scope="session")
def server_settings() -> Settings:
    """The user's cache and mirror, so that the jars are fetched once."""
    return replace(Settings.from_environment(), idle_seconds=300)


@pytest.fixture(scope="session")
def server_folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("private") / "my données 数据" / "server"


@pytest.fixture(scope="module")
def private(server_folder: Path, server_settings: Settings) -> Iterator[PrivateServer]:
    server = PrivateServer(server_folder, server_settings)
    yield server
    server.stop()
