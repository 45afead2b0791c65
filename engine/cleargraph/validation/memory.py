"""What is kept of each job's last run: the rules' rows, to build on, and the findings, to compare with."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

from cleargraph.graph.rule_rows import Hit
from cleargraph.site import Site
from cleargraph.sync.database import open_database

T = TypeVar("T")
SCHEMA = "CREATE TABLE kept (job TEXT, what TEXT, data BLOB, PRIMARY KEY (job, what))"


class Rows(msgspec.Struct):
    """What the built-in rules returned at one revision of the graph."""

    signature: str
    """Of the rules and their parameters."""
    cursor: tuple[int, int]
    predicates: list[str]
    hits: dict[str, list[Hit]]


class Run(msgspec.Struct):
    """The key, code, id, path and message of each finding."""

    findings: list[tuple[str, str, str | None, str, str]]


class Memory:
    """For one job. Use it while the workspace is locked."""

    def __init__(self, database: sqlite3.Connection, job: str) -> None:
        self._database, self._job = database, job
        self._read: dict[str, bytes] = {}

    def get(self, type: type[T]) -> T | None:
        """None if there is none, or none that this version can read."""
        query = "SELECT data FROM kept WHERE job = ? AND what = ?"
        for (data,) in self._database.execute(query, [self._job, type.__name__]).fetchall():
            self._read[type.__name__] = data
            try:
                return msgspec.msgpack.decode(data, type=type)
            except msgspec.DecodeError:
                return None
        return None

    def put(self, value: Rows | Run) -> None:
        """Replace what is kept."""
        what, data = type(value).__name__, msgspec.msgpack.encode(value)
        if self._read.get(what) != data:
            self._database.execute("REPLACE INTO kept VALUES (?, ?, ?)", [self._job, what, data])
            self._read[what] = data


@contextmanager
def open_memory(site: Site, job: str) -> Iterator[Memory]:
    """What the block puts is committed once, at its end."""
    with open_database(site.folder / "validation.sqlite", SCHEMA) as database, database:
        yield Memory(database, job)
