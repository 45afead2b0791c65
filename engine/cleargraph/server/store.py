"""Make the store and its password ready for a start. No Neo4j may be running on it."""

import secrets
import shutil
from pathlib import Path

from cleargraph.server.failures import failed_start
from cleargraph.server.folder import write
from cleargraph.server.java import Java


def prepare(java: Java) -> str:
    """Return the password, which is set anew if the store is new or the file is lost."""
    folder = java.folder
    if folder.unfinished.exists() and folder.data.exists():
        # Its creation was cut short and no caller ever had its address. It is set aside all the same, in
        # case it is a backup that someone put here since.
        aside = folder.data.with_suffix(".unfinished")
        _delete(aside)
        folder.data.rename(aside)
    if not folder.data.exists():
        write(folder.unfinished, "")

    password = folder.read_password()
    if password and (folder.data / "databases" / "system").exists():
        return password

    # Neo4j takes an initial password only as it creates the system database. That holds the users and
    # none of the graph.
    for part in ("dbms", "transactions/system", "databases/system"):
        _delete(folder.data / part)
    password = password or secrets.token_hex(24)
    write(folder.password, password)
    # Passed as a file, because other users can read a command line.
    if java.admin("dbms", "set-initial-password", f"@{folder.password.name}").wait():
        raise failed_start(folder.console_log)
    return password


def _delete(path: Path) -> None:
    if path.exists():
        shutil.rmtree(path)
