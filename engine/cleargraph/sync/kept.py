"""What this workspace has overwritten, on either side. It outlives a wiped graph and a change of graph."""

import sqlite3
import time
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from cleargraph.graph.log import KEPT_DAYS, Change
from cleargraph.sync.database import AMONG, as_list, columns, version_in
from cleargraph_loaders.kinds.item import Key

SCHEMA = """
CREATE TABLE kept (
    at REAL, origin TEXT, key TEXT, before_path TEXT, before_data BLOB, after_path TEXT, after_data BLOB
);
CREATE INDEX kept_keys ON kept (key);
CREATE INDEX kept_times ON kept (at)
"""

Origin = Literal["sent", "received", "edited"]
"""A record overwritten by a sync; a file overwritten by a sync; a file overwritten by another command."""


class KeptChange(NamedTuple):
    """One overwrite."""

    at: float
    origin: Origin
    change: Change


class Kept:
    """Rows are dropped once they are older than the stated period."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add(self, origin: Origin, changes: Iterable[Change]) -> None:
        """Keep changes that are about to be made."""
        now = time.time()
        rows = [(now, origin, c.key, *columns(c.before), *columns(c.after if c.before else None)) for c in changes]
        if rows:
            with self._database as database:
                database.execute("DELETE FROM kept WHERE at < ?", [now - KEPT_DAYS * 86400])
                database.executemany("INSERT INTO kept VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def of(self, keys: Collection[Key]) -> list[KeptChange]:
        """The changes to some items, newest first. That an item was new is a change without versions."""
        query = f"SELECT * FROM kept WHERE key {AMONG} ORDER BY rowid DESC"
        return [
            KeptChange(at, origin, Change(key, version_in(*versions[:2]), version_in(*versions[2:])))
            for at, origin, key, *versions in self._database.execute(query, [as_list(keys)])
        ]
