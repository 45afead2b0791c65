"""The detached process that starts one Neo4j, vouches for it to callers, and stops it when idle.

It reports once on its standard output, with a pickle: the failure's message, or None.
"""

import os
import pickle
import signal
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from cleargraph.errors import Unavailable
from cleargraph.server import probe, processes
from cleargraph.server.control import Desk
from cleargraph.server.failures import explained
from cleargraph.server.folder import ServerFolder
from cleargraph.server.idle import IdleClock
from cleargraph.server.java import Java
from cleargraph.server.launch import launch
from cleargraph_loaders.messages import Message

_TICK_SECONDS = 0.25
# A caller that checks for a supervisor holds the lock for a moment.
_LOCK_SECONDS = 2


def supervise(java: Java, idle_seconds: float) -> None:
    folder = java.folder
    with ExitStack() as stack:
        try:
            with explained(folder):
                if not _take_lock(folder, stack):
                    _report(None)
                    return
                jvm, port = launch(java)
                # Unwinds in the safe order: no more answers, then no server, then no lock.
                stack.callback(processes.shut_down, jvm)
                desk = stack.enter_context(closing(Desk(folder, port)))
        except Unavailable as failure:
            _report(failure.message)
            return
        _report(None)
        _watch(jvm, port, desk, IdleClock(jvm, port, idle_seconds))


def _watch(jvm: psutil.Process, port: int, desk: Desk, idle: IdleClock) -> None:
    def server_is_up() -> bool:
        # In this order: if the JVM lives after the greeting, the greeting was its own.
        return probe.greets(port) and processes.alive(jvm)

    # One thread both answers and decides to stop, so a stop never overtakes an answer.
    while processes.alive(jvm) and not idle.expired():
        if not desk.reachable():
            # The folder was deleted or replaced. A clean shutdown would write into whatever is there now.
            processes.kill(jvm)
            return
        if desk.serve(_TICK_SECONDS, server_is_up):
            idle.restart()


def _take_lock(folder: ServerFolder, stack: ExitStack) -> bool:
    try:
        stack.enter_context(FileLock(folder.supervisor_lock, timeout=_LOCK_SECONDS))
    except Timeout:
        return False
    return True


def _report(failure: Message | None) -> None:
    # The caller may have been interrupted; the server is then there for the next one.
    with suppress(OSError):
        os.write(sys.stdout.fileno(), pickle.dumps(failure))


def main() -> None:
    _mark, folder, jars, heap_megabytes, idle_seconds = sys.argv[1:]
    os.umask(0o077)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if sys.platform == "win32":
        import ctypes

        # Ignoring Ctrl-C is inherited, and Ctrl-C is how the JVM will be stopped.
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    supervise(Java(ServerFolder(Path(folder)), Path(jars), int(heap_megabytes)), float(idle_seconds))


if __name__ == "__main__":
    main()
