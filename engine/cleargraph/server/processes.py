"""Find and end a server's processes.

They are known by a mark on their command line. Unlike a recorded pid, it cannot go stale, be lost with a
file, or come to mean another program.
"""

import hashlib
import os
import subprocess
import sys
import time
from contextlib import suppress
from typing import Any, Literal

import psutil

from cleargraph.server.folder import ServerFolder

Role = Literal["supervisor", "neo4j", "admin"]

if sys.platform == "win32":
    OWN_CONSOLE = subprocess.CREATE_NO_WINDOW
else:
    OWN_CONSOLE = 0
"""Creation flags that give a process a hidden console, out of reach of its parent's Ctrl-C."""

_SHUTDOWN_SECONDS = 60
_KILL_SECONDS = 10
# Windows has no SIGTERM. Neo4j shuts down on Ctrl-C, which only a process on its console can send.
_PRESS_CTRL_C = (
    "import ctypes, sys; k = ctypes.windll.kernel32; k.FreeConsole(); k.SetConsoleCtrlHandler(None, True); "
    "sys.exit(not (k.AttachConsole(int(sys.argv[1])) and k.GenerateConsoleCtrlEvent(0, 0)))"
)


def mark(folder: ServerFolder, role: Role) -> str:
    """The argument that identifies a process. Java takes it for a system property."""
    digest = hashlib.sha256(os.fsencode(os.path.normcase(folder.path))).hexdigest()
    return f"-Dcleargraph.{role}={digest[:16]}"


def find(folder: ServerFolder, role: Role) -> list[psutil.Process]:
    """This user's processes in that role."""
    wanted, user = mark(folder, role), psutil.Process().username()
    found = []
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if wanted in process.cmdline() and process.username() == user:
                found.append(process)
    return found


def alive(process: psutil.Process) -> bool:
    """Whether it may still hold files and ports, as a zombie does until its last thread has gone."""
    try:
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    except psutil.Error:
        return False


def sockets(process: psutil.Process) -> list[Any]:
    """Its TCP sockets, as psutil describes them; none if it is ending."""
    try:
        return process.net_connections("tcp")
    except psutil.Error:
        return []


def listening_port(process: psutil.Process) -> int | None:
    return next((end.laddr.port for end in sockets(process) if end.status == psutil.CONN_LISTEN), None)


def shut_down(jvm: psutil.Process) -> None:
    """Let Neo4j close its store. One that hangs is killed; its transaction log has every commit."""
    if not (_ask_to_exit(jvm) and _exits(jvm, _SHUTDOWN_SECONDS)):
        kill(jvm)


def kill(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.kill()
    _exits(process, _KILL_SECONDS)


def _ask_to_exit(jvm: psutil.Process) -> bool:
    if sys.platform == "win32":
        command = [sys.executable, "-I", "-c", _PRESS_CTRL_C, str(jvm.pid)]
        return subprocess.run(command, creationflags=OWN_CONSOLE, check=False).returncode == 0
    with suppress(psutil.NoSuchProcess):
        jvm.terminate()
    return True


def _exits(process: psutil.Process, seconds: float) -> bool:
    # Not psutil's `wait`, which never returns where nothing reaps orphans, as in many containers.
    deadline = time.monotonic() + seconds
    while alive(process):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
