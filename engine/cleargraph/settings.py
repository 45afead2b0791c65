"""Configuration from the environment, and where state lives."""

from __future__ import annotations

import hashlib
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from cleargraph.errors import InvalidRequest
from cleargraph_loaders.messages import Message


@dataclass(frozen=True)
class Address:
    """How to reach one Neo4j database."""

    uri: str
    user: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None
    """None is the user's home database."""
    password_file: str | None = field(default=None, compare=False)
    """Where a private server's password is kept."""


@dataclass(frozen=True)
class Settings:
    """What differs between users and machines. Nothing here comes from a workspace's files."""

    home: Path
    """State and secrets."""
    cache: Path
    """The downloaded server. Safe to delete."""
    outside: Address | None = None
    """A server to use in place of the workspace's private one."""
    outside_is_private: bool = False
    """Whether that server's database belongs to one workspace alone, as in a CI job."""
    password: str | None = field(default=None, repr=False)
    """For `connect`, and in place of the one that it stored."""
    mirror: str | None = None
    """A Maven repository to fetch the server from."""
    idle_seconds: float = 30 * 60
    """How long a private server runs with no client."""
    heap_megabytes: int = 1200
    """The most heap that a private server may use."""

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Settings:
        """Read the `CLEARGRAPH_*` variables. An empty one counts as unset."""

        def get(name: str) -> str | None:
            return environment.get(f"CLEARGRAPH_{name}") or None

        def number(name: str, default: float) -> float:
            try:
                value = float(get(name) or default)
            except ValueError:
                value = math.nan
            if not 0 < value < math.inf:
                raise InvalidRequest(
                    Message(
                        "CLEARGRAPH_{name} must be a positive number, not {value!r}.",
                        name=name,
                        value=get(name),
                    )
                )
            return value

        def folder(name: str, default: str) -> Path:
            return Path(get(name) or default).expanduser().absolute()

        uri = get("URI")
        return cls(
            home=folder("HOME", platformdirs.user_data_dir("cleargraph", appauthor=False)),
            cache=folder("CACHE", platformdirs.user_cache_dir("cleargraph", appauthor=False)),
            outside=Address(uri, get("USER") or "neo4j", get("PASSWORD") or "", get("DATABASE")) if uri else None,
            outside_is_private=(get("PRIVATE") or "").lower() in ("1", "true", "yes"),
            password=get("PASSWORD"),
            mirror=get("MIRROR"),
            idle_seconds=number("IDLE_SECONDS", cls.idle_seconds),
            heap_megabytes=int(number("HEAP_MB", cls.heap_megabytes)),
        )

    @property
    def workspaces(self) -> Path:
        """The folder that holds a state folder for each workspace."""
        return self.home / "workspaces"

    def state_folder(self, root: Path) -> Path:
        """Where a workspace's state lives. It follows the path, so a copy or a worktree gets its own."""
        return self.workspaces / hashlib.sha256(os.fsencode(os.path.normcase(root))).hexdigest()[:16]
