"""Start, stop and remove a server, one caller at a time."""

import shutil
import time
from contextlib import suppress

from filelock import FileLock, Timeout

from cleargraph.progress import Progress
from cleargraph.server import control, failures, processes
from cleargraph.server.detach import start_supervisor
from cleargraph.server.folder import ServerFolder, make_private
from cleargraph.server.install import install
from cleargraph.server.launch import START_SECONDS
from cleargraph.settings import Settings
from cleargraph_loaders.messages import Message


def start(folder: ServerFolder, settings: Settings, progress: Progress) -> int:
    """The Bolt port of a server that answers, whatever state the last one was left in."""
    # Before the lock, so that a stop never waits for a download.
    jars = install(settings, progress)
    task = Message("Starting Neo4j")
    progress(task, 0, 1)
    make_private(folder.path)
    folder.path.chmod(0o700)
    with FileLock(folder.caller_lock):
        if not folder.read_password():
            # Only a start can set a new one.
            _halt(folder)
        deadline = time.monotonic() + START_SECONDS
        while not (port := control.ask(folder) if _supervised(folder) else None):
            if time.monotonic() > deadline:
                raise failures.no_answer(folder)
            if _supervised(folder):
                # It is stopping, or starting for a caller that has gone.
                time.sleep(0.05)
            else:
                start_supervisor(folder, jars, settings)
    progress(task, 1, 1)
    return port


def stop(folder: ServerFolder) -> bool:
    if not folder.path.is_dir():
        return _halt(folder)
    with FileLock(folder.caller_lock):
        return _halt(folder)


def remove(folder: ServerFolder) -> None:
    if not folder.path.is_dir():
        _halt(folder)
        return
    with FileLock(folder.caller_lock):
        _halt(folder)
        for path in set(folder.path.iterdir()) - {folder.caller_lock}:
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
    # Windows cannot delete a held lock. If this fails, another caller has begun a new server here.
    with suppress(OSError):
        folder.caller_lock.unlink(missing_ok=True)
        folder.path.rmdir()


def _halt(folder: ServerFolder) -> bool:
    # The supervisor goes first, so that it neither vouches for a closing server nor starts another. It
    # has nothing to save.
    for process in processes.find(folder, "supervisor"):
        processes.kill(process)
    for process in processes.find(folder, "admin"):
        processes.kill(process)
    folder.control.unlink(missing_ok=True)
    jvms = processes.find(folder, "neo4j")
    end = processes.shut_down if folder.data.exists() else processes.kill
    for jvm in jvms:
        end(jvm)
    return bool(jvms)


def _supervised(folder: ServerFolder) -> bool:
    try:
        with FileLock(folder.supervisor_lock, blocking=False):
            return False
    except Timeout:
        return True
