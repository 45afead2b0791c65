"""A workspace's whereabouts: its tree, its state folder, and the graph that it syncs with."""

from __future__ import annotations

import hashlib
import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from cleargraph.errors import Unavailable
from cleargraph.graph.connection import Connection, Graph
from cleargraph.progress import Progress
from cleargraph.server import PrivateServer
from cleargraph.settings import Address, Settings
from cleargraph_loaders.messages import Message
from cleargraph_loaders.tree.early import EarlyScan
from cleargraph_loaders.tree.tracker import Tracker

LOCK_SECONDS = 600
Target = Address | Path
"""A graph: on an outside server, or the private one of the workspace at a path."""


def find_root(start: Path) -> Path:
    """The nearest folder, from `start` upwards, that holds `clear/`."""
    if not start.is_dir():
        raise Unavailable(Message("{path} is not a folder.", path=str(start)))
    for folder in (start.resolve(), *start.resolve().parents):
        if (folder / "clear").is_symlink():
            raise Unavailable(Message("{path} is a symbolic link, which is not followed.", path=str(folder / "clear")))
        if (folder / "clear").is_dir():
            return folder
    raise Unavailable(
        Message(
            "There is no clear/ folder in {path} or above it. Start one with `cleargraph init`.",
            path=str(start),
        )
    )


class Site:
    """Safe to share between threads."""

    def __init__(
        self,
        root: Path,
        settings: Settings,
        progress: Progress,
        trying: Target | None = None,
        beside: Site | None = None,
    ) -> None:
        """`trying` is a graph to use without being connected to it, under the locks of the site it is `beside`."""
        self.root, self.clear = root, root / "clear"
        self.settings, self.progress = settings, progress
        self.folder = settings.state_folder(root)
        self._trying = trying
        self._threads: threading.RLock = beside._threads if beside else threading.RLock()
        self._processes: BaseFileLock = beside._processes if beside else FileLock(self.folder / "lock")
        self.tracker: Tracker | None = None
        """Set while a long-running program is told of changes to the files."""
        self.early_scan: EarlyScan | None = None
        self._connecting = threading.Lock()
        self._connection: Connection | None = None

    @property
    def target(self) -> Target:
        """The graph in use. The environment comes first, then `connect`."""
        return self._trying or self.settings.outside or self.connected_to or self.root

    @property
    def connected_to(self) -> Target | None:
        """What `connect` has stored."""
        try:
            stored = json.loads((self.folder / "connection.json").read_bytes())
        except FileNotFoundError:
            return None
        if "workspace" in stored:
            return Path(stored["workspace"])
        return replace(Address(**stored), password=self.settings.password or stored["password"])

    def set_connection(self, target: Target | None) -> None:
        """Store a connection, or forget it. Call it while locked."""
        staged, path = self.folder / "connection.new", self.folder / "connection.json"
        if target is None:
            path.unlink(missing_ok=True)
            return
        stored = {"workspace": str(target)} if isinstance(target, Path) else asdict(target)
        staged.touch(0o600)
        staged.write_text(json.dumps(stored), encoding="utf-8")
        staged.replace(path)
        if isinstance(target, Path):
            guests = self.settings.state_folder(target) / "guests"
            guests.mkdir(0o700, exist_ok=True)
            (guests / self.folder.name).write_bytes(os.fsencode(self.root))

    @property
    def guests(self) -> list[Path]:
        """The workspaces that are connected to this one's graph."""
        roots = (Path(os.fsdecode(note.read_bytes())) for note in (self.folder / "guests").glob("*"))
        return sorted(
            root
            for root in roots
            if root.is_dir() and Site(root, self.settings, self.progress).connected_to == self.root
        )

    @property
    def shared(self) -> bool:
        """Whether others may rely on the graph, so that nothing is published to it in passing."""
        if self.target == self.settings.outside and not self._trying:
            return not self.settings.outside_is_private
        return self.target != self.root or bool(self.guests)

    @property
    def name(self) -> str:
        """How the log names this workspace: enough to tell people and checkouts apart, but no whole path."""
        user = os.environ.get("USER") or os.environ.get("USERNAME")
        name = f"{self.root.name} ({self.folder.name[:6]})"
        return (f"{user}: {name}" if user else name).encode(errors="replace").decode()

    def base_path(self, target: Target | None = None) -> Path:
        """Each graph has a base of its own."""
        target = target or self.target
        identity = os.fsencode(target) if isinstance(target, Path) else f"{target.uri} {target.database}".encode()
        return self.folder / f"base-{hashlib.sha256(identity).hexdigest()[:12]}.sqlite"

    def server(self, root: Path | None = None) -> PrivateServer:
        """The private server of this workspace, or of another."""
        return PrivateServer(self.settings.state_folder(root or self.root) / "server", self.settings, self.progress)

    def address(self) -> Address:
        """Where the graph is. A private server is started if need be."""
        target = self.target
        self._prepare_folder()
        return self.server(target).ensure() if isinstance(target, Path) else target

    def graph(self, again: bool = False) -> Graph:
        """The graph, for one operation. `again` takes the last one used, without seeing to its server."""
        address = self._connection.address if again and self._connection else self.address()
        with self._connecting:
            if self._connection is None or self._connection.address != address:
                self._disconnect()
                self._connection = Connection(address)
            return self._connection.graph()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other threads and processes from syncing this workspace. It can be entered again."""
        self._prepare_folder()
        with self._threads:
            try:
                self._processes.acquire(timeout=LOCK_SECONDS, poll_interval=0.01)
            except Timeout as error:
                raise Unavailable(Message("Another cleargraph command is still working in this workspace.")) from error
            try:
                yield
            finally:
                self._processes.release()

    def close(self) -> None:
        """Let go of the server. Any later operation connects again."""
        if self.tracker:
            self.tracker.close()
        self._disconnect()

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _prepare_folder(self) -> None:
        note = self.folder / "workspace"
        try:
            if not note.exists():
                self.settings.home.mkdir(0o700, parents=True, exist_ok=True)
                self.folder.mkdir(0o700, parents=True, exist_ok=True)
                note.write_bytes(os.fsencode(self.root))
        except OSError as error:
            raise Unavailable(
                Message(
                    "Cannot keep state in {path}: {cause}. Set CLEARGRAPH_HOME to a folder that you can write to.",
                    path=str(self.folder),
                    cause=error.strerror,
                )
            ) from error
