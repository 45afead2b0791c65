"""The SQLite files in a workspace's state folder."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from cleargraph.errors import Refused, Unavailable
from cleargraph_loaders.kinds.item import Version
from cleargraph_loaders.messages import Message

FORMAT = 1
AMONG = "IN (SELECT value FROM json_each(?))"
"""A condition on any number of values, which `as_list` makes into one parameter."""


@contextmanager
def open_database(path: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """A connection for one operation. Use it as a context manager for each transaction."""
    database = None
    try:
        database = sqlite3.connect(path)
        (format,) = database.execute("PRAGMA user_version").fetchone()
        if format > FORMAT:
            raise Refused(Message("A newer cleargraph has written {path}. Upgrade cleargraph.", path=str(path)))
        if not format:
            database.executescript(f"BEGIN; {schema}; PRAGMA user_version = {FORMAT}; COMMIT")
        yield database
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.OperationalError):
            raise Unavailable(Message("Cannot use {path}: {cause}.", path=str(path), cause=str(error))) from error
        raise Unavailable(
            Message(
                "{path} is damaged ({cause}). Move it aside and sync again: no file or node will be overwritten.",
                path=str(path),
                cause=str(error),
            )
        ) from error
    finally:
        if database:
            database.close()


def columns(version: Version | None) -> tuple[str | None, bytes | None]:
    """A version as a path column and a data column."""
    return (version.path, version.data) if version else (None, None)


def version_in(path: str | None, data: bytes) -> Version | None:
    """The version in such columns."""
    return None if path is None else Version(path, data)


def as_list(values: Collection[str]) -> str:
    """The parameter for `AMONG`."""
    return json.dumps(list(values))
