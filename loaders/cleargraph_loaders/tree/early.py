"""A scan in a process of its own, while this one is still importing. Threads would only take turns."""

import os
import pickle
import signal
import sys
import time
from pathlib import Path

from cleargraph_loaders.tree.layout import FOLDERS
from cleargraph_loaders.tree.scan import Scan, scan

_FRESH_SECONDS = 2


class EarlyScan:
    """Only for a program that has started no thread. It does nothing except on Linux, where forking is safe."""

    def __init__(self, clear: Path) -> None:
        self._clear, self._began = clear, time.monotonic()
        self._child: tuple[int, int] | None = None
        if sys.platform == "linux":
            reading, writing = os.pipe()
            try:
                pid = os.fork()
            except OSError:
                os.close(reading)
            else:
                if pid == 0:
                    _scan_and_end(clear, reading, writing)
                self._child = pid, reading
            os.close(writing)

    def take(self, clear: Path) -> Scan | None:
        """The result, once, if it is of that tree and the program has not been kept waiting meanwhile."""
        if not self._child or clear != self._clear or time.monotonic() > self._began + _FRESH_SECONDS:
            return None
        try:
            with open(self._child[1], "rb", closefd=False) as pipe:
                return pickle.loads(pipe.read())  # type: ignore[no-any-return]
        except (EOFError, pickle.UnpicklingError):
            return None
        finally:
            self.close()

    def close(self) -> None:
        """End the process, whether or not it has finished."""
        if self._child:
            (pid, reading), self._child = self._child, None
            os.close(reading)
            try:
                os.kill(pid, signal.SIGTERM)
                os.waitpid(pid, 0)
            except (ProcessLookupError, ChildProcessError):
                return  # The caller's caller has the system reap children.


def _scan_and_end(clear: Path, reading: int, writing: int) -> None:
    try:
        os.close(reading)
        with open(writing, "wb") as pipe:
            pipe.write(pickle.dumps(scan(clear, FOLDERS)))
    finally:
        os._exit(0)
