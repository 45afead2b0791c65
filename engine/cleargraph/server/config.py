"""Choose the server's port and write its configuration."""

import random
import socket
from importlib.resources import files

from cleargraph.server.control import LOOPBACK
from cleargraph.server.folder import ServerFolder, make_private, write

# Below the ports that systems lend to outgoing connections, which would take ours while we are stopped.
_PORTS = range(20_000, 32_000)


def configure(folder: ServerFolder) -> None:
    """Write `neo4j.conf`, with the port of the last start unless it is taken."""
    last = folder.read_port()
    candidates = ([last] if last else []) + random.sample(_PORTS, 100)
    # With none free, Neo4j's own failure to bind says why.
    port = next(filter(_is_free, candidates), candidates[0])
    template = files("cleargraph.server").joinpath("neo4j.conf").read_text(encoding="utf-8")
    make_private(folder.config.parent)
    write(folder.config, template.format(port=port))


def _is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True
