"""Bring up a Neo4j that answers queries. Runs in the supervisor."""

import errno
import os
import shutil
import time
from contextlib import suppress

import psutil

from cleargraph.errors import Unavailable
from cleargraph.server import failures, probe, processes, store
from cleargraph.server.config import configure
from cleargraph.server.folder import ServerFolder, read, write
from cleargraph.server.java import Java

START_SECONDS = 300
"""Long, because recovery after a crash is part of a start. A JVM that exits is noticed at once."""
_PORT_ATTEMPTS = 3
_LEAST_FREE_BYTES = 10**7


def launch(java: Java) -> tuple[psutil.Process, int]:
    """The JVM and its Bolt port."""
    folder = java.folder
    for leftover in processes.find(folder, "admin"):
        processes.kill(leftover)
    for orphan in processes.find(folder, "neo4j"):
        if not folder.data.exists():
            processes.kill(orphan)
        # Its supervisor was killed. Adopting it keeps its clients' connections and transactions. If it
        # does not work, a new one may.
        with suppress(Unavailable):
            if port := _ready(orphan, folder, folder.read_password() or ""):
                return orphan, port

    for _ in range(_PORT_ATTEMPTS):
        _check_room(folder)
        configure(folder)
        password = store.prepare(java)
        jvm = psutil.Process(java.server().pid)
        if port := _ready(jvm, folder, password):
            return jvm, port
        # The port was free a few seconds before Neo4j asked for it.
        if "Address already in use" not in read(folder.console_log):
            break
    raise failures.failed_start(folder.console_log)


def _ready(jvm: psutil.Process, folder: ServerFolder, password: str) -> int | None:
    """Wait for the first answer. None if the JVM exits; any other failure ends it."""
    try:
        port = _first_answer(jvm, folder, password)
        if port:
            write(folder.port, str(port))
            folder.unfinished.unlink(missing_ok=True)
    except BaseException:
        # One that is stuck in its start would be as stuck in a shutdown.
        processes.kill(jvm)
        raise
    return port


def _first_answer(jvm: psutil.Process, folder: ServerFolder, password: str) -> int | None:
    deadline = time.monotonic() + START_SECONDS
    while processes.alive(jvm):
        if time.monotonic() > deadline:
            raise failures.no_answer(folder)
        # The system says whose port it is, so the password goes to our JVM alone.
        if port := processes.listening_port(jvm):
            with suppress(OSError):
                # Bolt opens after the databases have started, so a refusal will not pass.
                if code := probe.query_failure(port, password):
                    raise failures.refused_query(folder, code)
                return port
        _check_room(folder)
        time.sleep(0.1)
    return None


def _check_room(folder: ServerFolder) -> None:
    """On a full disk Neo4j does not fail to start: it hangs."""
    disk = shutil.disk_usage(folder.path)
    # Some file systems report no sizes at all.
    if disk.total and disk.free < _LEAST_FREE_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
