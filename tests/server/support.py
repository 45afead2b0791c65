"""What the server's tests share."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import neo4j
import psutil

from cleargraph.server import processes
from cleargraph.server.folder import ServerFolder
from cleargraph.settings import Address

_COMMAND = """
import pathlib, sys
from cleargraph.server import PrivateServer
from cleargraph.settings import Settings

address = PrivateServer(pathlib.Path(sys.argv[1]), Settings.from_environment()).ensure()
print(address.uri, address.password, *sys.modules)
"""


def command(folder: Path, **options: Any) -> subprocess.Popen[str]:
    """A process that asks for the server, then prints its URI, its password and the modules it imported."""
    arguments = [sys.executable, "-P", "-W", "error", "-c", _COMMAND, str(folder)]
    return subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def connect(address: Address) -> neo4j.Driver:
    return neo4j.GraphDatabase.driver(address.uri, auth=(address.user, address.password))


def value(address: Address, query: str) -> Any:
    """The first value of a query, with no retry: an address must work at once."""
    with connect(address) as driver, driver.session(database=address.database) as session:
        return session.run(query).value()[0]


def port_of(address: Address) -> int:
    return int(address.uri.rpartition(":")[2])


def running(folder: Path, role: processes.Role) -> list[psutil.Process]:
    return processes.find(ServerFolder(folder), role)


def nothing_runs(folder: Path) -> bool:
    return not (running(folder, "neo4j") or running(folder, "supervisor") or running(folder, "admin"))


def eventually(condition: Callable[[], object]) -> bool:
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
