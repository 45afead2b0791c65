"""The files of one server. The folder is also Neo4j's home."""

import os
from contextlib import suppress
from pathlib import Path


class ServerFolder:
    """Names each file once."""

    def __init__(self, path: Path) -> None:
        # Resolved, so that every spelling of the path finds the same processes.
        self.path = Path(os.path.realpath(path))
        self.password = self.path / "password"
        self.port = self.path / "port"
        """The Bolt port of the last start."""
        self.control = self.path / "control"
        """How to reach the supervisor. Present while the server accepts new clients."""
        self.caller_lock = self.path / "caller.lock"
        """Held by whoever is starting, stopping or removing the server."""
        self.supervisor_lock = self.path / "supervisor.lock"
        """Held by the supervisor for as long as it lives."""
        self.unfinished = self.path / "unfinished"
        """Present from the store's creation until it first answers."""
        self.data = self.path / "data"
        self.config = self.path / "conf" / "neo4j.conf"
        self.logs = self.path / "logs"
        self.console_log = self.logs / "console.log"
        self.supervisor_log = self.logs / "supervisor.log"

    def read_password(self) -> str | None:
        return read(self.password) or None

    def read_port(self) -> int | None:
        text = read(self.port)
        return int(text) if text.isdecimal() and 0 < int(text) < 2**16 else None

    def size(self) -> int:
        """Bytes in all files. A running server may delete some during the count."""
        total = 0
        for parent, _, names in os.walk(self.path):
            for name in names:
                with suppress(FileNotFoundError):
                    total += os.lstat(os.path.join(parent, name)).st_size
        return total


def make_private(folder: Path) -> None:
    """Create a folder and its missing parents for the user alone. `mkdir` gives parents the default mode."""
    for missing in reversed([path for path in (folder, *folder.parents) if not path.is_dir()]):
        missing.mkdir(mode=0o700, exist_ok=True)


def read(path: Path) -> str:
    """A small file's text, or nothing if it is missing."""
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip()
    except FileNotFoundError:
        return ""


def write(path: Path, text: str) -> None:
    """Replace a file whole, readable by the user alone. The locks leave each file one writer."""
    draft = path.with_name(path.name + ".draft")
    with open(draft, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
