"""The private server that a workspace uses, and those of all workspaces."""

import os
from pathlib import Path

from cleargraph.errors import Refused
from cleargraph.progress import Progress, silent
from cleargraph.results import Result
from cleargraph.server import PrivateServer
from cleargraph.settings import Settings
from cleargraph.site import Site, find_root
from cleargraph_loaders.messages import Message


class ServerInfo(Result):
    """A private server, and the workspace that it belongs to."""

    workspace: str
    gone: bool
    """Whether the workspace's folder no longer exists."""
    running: bool
    uri: str | None
    """Where it listens or last listened. None if it never started."""
    pid: int | None
    folder: str
    size: int
    """Bytes on disk."""


class Credentials(Result):
    """What another client needs to reach the graph."""

    uri: str
    user: str
    password: str


def describe(workspace: Path, server: PrivateServer) -> ServerInfo:
    """Look at a server without starting it."""
    status = server.status()
    return ServerInfo(
        **vars(status) | {"workspace": str(workspace), "gone": is_gone(workspace), "folder": str(status.folder)}
    )


def is_gone(root: Path) -> bool:
    """A folder that merely cannot be looked at is not gone."""
    try:
        root.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def known_sites(settings: Settings, progress: Progress = silent) -> list[Site]:
    """Every workspace that has state, each with its own private graph, whatever it is connected to."""
    notes = {note.parent: Path(os.fsdecode(note.read_bytes())) for note in settings.workspaces.glob("*/workspace")}
    roots = sorted(root for folder, root in notes.items() if settings.state_folder(root) == folder)
    return [Site(root, settings, progress, trying=root) for root in roots]


def list_servers(settings: Settings | None = None) -> list[ServerInfo]:
    """The private servers that have ever started. Nothing is started."""
    servers = (describe(site.root, site.server()) for site in known_sites(settings or Settings.from_environment()))
    return [info for info in servers if info.uri]


class Server:
    """The server of the workspace that `path` lies in, or of the workspace that it is connected to."""

    def __init__(self, path: Path, settings: Settings | None = None, progress: Progress = silent) -> None:
        self._site = Site(find_root(path), settings or Settings.from_environment(), progress)

    def start(self) -> ServerInfo:
        """Fetch and start it if need be."""
        self._owner()
        self._site.address()
        return self.status()

    def stop(self) -> bool:
        """Shut it down and wait. False if it was not running."""
        return self._site.server(self._owner()).stop()

    def status(self) -> ServerInfo:
        """What it is doing. Nothing is started."""
        return describe(self._owner(), self._site.server(self._owner()))

    def credentials(self) -> Credentials:
        """Start it if need be. An outside server's are given too."""
        address = self._site.address()
        return Credentials(uri=address.uri, user=address.user, password=address.password)

    def _owner(self) -> Path:
        target = self._site.target
        if not isinstance(target, Path):
            raise Refused(
                Message(
                    "This workspace uses the server at {uri}, which cleargraph does not run. "
                    "`cleargraph doctor` checks the connection.",
                    uri=target.uri,
                )
            )
        return target
