"""Start a supervisor that shares nothing with its caller, and wait for its report."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

from cleargraph.errors import Unavailable
from cleargraph.server.failures import failed_start
from cleargraph.server.folder import ServerFolder, make_private
from cleargraph.server.processes import OWN_CONSOLE, mark
from cleargraph.settings import Settings

# A go-between that exits at once, so that the supervisor is no child of the caller's: nobody has to reap
# it, and ending the caller's process tree leaves it.
_GO_BETWEEN = (
    "import os, subprocess, sys; child = subprocess.Popen(sys.argv[1:], stdin=0, stdout=1, stderr=2); os._exit(0)"
)


def start_supervisor(folder: ServerFolder, jars: Path, settings: Settings) -> None:
    """Return when the server answers, or another supervisor turns out to have it."""
    supervisor = [sys.executable, "-P", "-m", "cleargraph.server.supervise", mark(folder, "supervisor")]
    arguments = [folder.path, jars.absolute(), settings.heap_megabytes, settings.idle_seconds]
    make_private(folder.logs)
    with (
        folder.supervisor_log.open("wb") as log,
        subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _GO_BETWEEN, *supervisor, *map(str, arguments)],
            cwd=folder.path,
            # It outlives the command, and has no use for an outside server's or a mirror's password.
            env={name: value for name, value in os.environ.items() if not name.startswith("CLEARGRAPH_")},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            start_new_session=True,
            creationflags=OWN_CONSOLE,
        ) as process,
    ):
        assert process.stdout
        try:
            failure = pickle.load(process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise failed_start(folder.supervisor_log) from None
    if failure:
        raise Unavailable(failure)
