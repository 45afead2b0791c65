"""One private server, as its callers see it.

Every command comes through `ensure`, so whatever a running server does not need is imported late.
"""

from dataclasses import dataclass
from pathlib import Path

from cleargraph.progress import Progress, silent
from cleargraph.server import control
from cleargraph.server.failures import explained
from cleargraph.server.folder import ServerFolder
from cleargraph.settings import Address, Settings


@dataclass(frozen=True)
class ServerStatus:
    """What a server is doing now."""

    running: bool
    uri: str | None
    """Where it listens or last listened. None if it never started."""
    pid: int | None
    """The JVM's, while it runs."""
    folder: Path
    size: int
    """Bytes on disk, without the jars that all servers share."""


class PrivateServer:
    """The Neo4j that lives in one folder. Any number of threads and processes may use it at once."""

    def __init__(self, folder: Path, settings: Settings, progress: Progress = silent) -> None:
        self._folder = ServerFolder(folder)
        self._settings = settings
        self._progress = progress

    def ensure(self) -> Address:
        """Fetch and start the server if need be, and restart its idle time. It accepts queries on return."""
        with explained(self._folder):
            port = control.ask(self._folder)
            while not (port and (password := self._folder.read_password())):
                from cleargraph.server import lifecycle

                port = lifecycle.start(self._folder, self._settings, self._progress)
        # Naming the database saves the driver from asking for it.
        return Address(_uri(port), password=password, database="neo4j", password_file=str(self._folder.password))

    def status(self) -> ServerStatus:
        """Look, without starting anything or counting as a client."""
        from cleargraph.server import processes

        with explained(self._folder):
            pid = next((jvm.pid for jvm in processes.find(self._folder, "neo4j")), None)
            port = self._folder.read_port()
            uri = _uri(port) if port else None
            return ServerStatus(pid is not None, uri, pid, self._folder.path, self._folder.size())

    def stop(self) -> bool:
        """Shut the server down cleanly and wait for it. False if it was not running."""
        from cleargraph.server import lifecycle

        with explained(self._folder):
            return lifecycle.stop(self._folder)

    def remove(self) -> None:
        """Stop the server and delete its folder, with the graph."""
        from cleargraph.server import lifecycle

        with explained(self._folder):
            lifecycle.remove(self._folder)


def _uri(port: int) -> str:
    return f"bolt://{control.LOOPBACK}:{port}"
