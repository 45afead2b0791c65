"""The base: what one workspace and one graph last agreed on, and what is still open between them."""

import json
import sqlite3
import time
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Literal

from cleargraph.graph.log import KEPT_DAYS, Cursor
from cleargraph.sync.database import AMONG, as_list, columns
from cleargraph_loaders.kinds.item import Key, Version
from cleargraph_loaders.meaning.units import Conversion, Units

SCHEMA = """
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT);
INSERT INTO notes VALUES ('identity', random());
-- A stamp says that the file held this data, and had no faults, when it had that stamp.
CREATE TABLE base (key TEXT PRIMARY KEY, path TEXT, stamp INTEGER, data BLOB);
CREATE INDEX base_paths ON base (path, stamp);
CREATE TABLE staged (key TEXT, path TEXT, stamp INTEGER, data BLOB);
CREATE TABLE open (key TEXT PRIMARY KEY, standing TEXT);
CREATE TABLE deletes (key TEXT PRIMARY KEY, at REAL, guarded INTEGER);
CREATE TABLE units (unit TEXT PRIMARY KEY, conversion TEXT);
CREATE TABLE journal (
    token TEXT PRIMARY KEY, key TEXT, old_path TEXT, old_data BLOB, new_path TEXT, new_data BLOB,
    received INTEGER, done REAL
)
"""

Standing = Literal["waiting", "conflict", "held", "stopped", "deleted"]
"""Why an item is open. `stopped` is a held delete; `deleted`, one that a lost base no longer proves."""


class Base:
    """Every method that writes commits."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    @property
    def cursor(self) -> Cursor | None:
        """The revision up to which every change in the graph is in the base or open. None before any sync."""
        return Cursor(*stored) if (stored := self._note("cursor")) else None

    @property
    def staged_cursor(self) -> Cursor | None:
        """The revision of a commit whose outcome is not yet known here."""
        return Cursor(*stored) if (stored := self._note("staged")) else None

    @property
    def identity(self) -> object:
        """Differs between bases, and once a base is dropped."""
        return self._note("identity")

    @property
    def branch(self) -> str | None:
        """The git branch that the files were on."""
        return self._note("branch")  # type: ignore[no-any-return]

    def set_branch(self, branch: str | None) -> None:
        """Accept the branch that the files are on."""
        if branch != self.branch:
            with self.database:
                self._set_note("branch", branch)

    def __len__(self) -> int:
        return int(self.database.execute("SELECT count(*) FROM base").fetchone()[0])

    def stamps(self, paths: Collection[str] | None = None) -> dict[str, int | None]:
        """Every path, or those of some that the base has, with its stamp."""
        if paths is None:
            return dict(self.database.execute("SELECT path, stamp FROM base"))
        return dict(self.database.execute(f"SELECT path, stamp FROM base WHERE path {AMONG}", [as_list(paths)]))

    def has_below(self, folder: str) -> bool:
        """Whether any item was in a folder."""
        query = "SELECT 1 FROM base WHERE path > ?1 || '/' AND path < ?1 || '0'"
        return folder.isprintable() and self.database.execute(query, [folder]).fetchone() is not None

    def get(self, keys: Collection[Key]) -> dict[Key, Version]:
        """The versions of those keys that have one."""
        rows = self.database.execute(f"SELECT key, path, data FROM base WHERE key {AMONG}", [as_list(keys)])
        return {key: Version(path, data) for key, path, data in rows}

    def all(self) -> dict[Key, Version]:
        """Every version."""
        return {
            key: Version(path, data) for key, path, data in self.database.execute("SELECT key, path, data FROM base")
        }

    def keys_at(self, paths: Collection[str]) -> dict[Key, str]:
        """The items that were at some paths."""
        return dict(self.database.execute(f"SELECT key, path FROM base WHERE path {AMONG}", [as_list(paths)]))

    def keys_between(self, first: Key, end: Key) -> list[Key]:
        """The keys from one up to another."""
        return [
            key for (key,) in self.database.execute("SELECT key FROM base WHERE key >= ? AND key < ?", [first, end])
        ]

    def restamp(self, stamps: Mapping[str, int | None]) -> None:
        """Note that files still hold their base versions; with None, that they have to be read again."""
        with self.database:
            rows = ((stamp, path) for path, stamp in stamps.items())
            self.database.executemany("UPDATE base SET stamp = ? WHERE path = ?", rows)

    def stage(self, cursor: Cursor, versions: Mapping[Key, Version | None], stamps: Mapping[str, int]) -> None:
        """Before the graph commits: keep the base that will hold if it does."""
        with self.database:
            self.database.execute("DELETE FROM staged")
            self.database.executemany(
                "INSERT INTO staged (key, path, data, stamp) VALUES (?, ?, ?, ?)",
                ((key, *columns(v), v and stamps.get(v.path)) for key, v in versions.items()),
            )
            self._set_note("staged", cursor)

    def conclude(self, committed: bool) -> None:
        """After the graph has committed, or is known not to have."""
        with self.database as database:
            if committed:
                database.execute("REPLACE INTO base SELECT * FROM staged WHERE path IS NOT NULL")
                database.execute("DELETE FROM base WHERE key IN (SELECT key FROM staged WHERE path IS NULL)")
                self._set_note("cursor", self.staged_cursor)
            database.execute("DELETE FROM staged")
            self._set_note("staged", None)

    def put(self, versions: Mapping[Key, Version | None]) -> None:
        """Within the caller's transaction: set versions, without stamps."""
        self.database.executemany("DELETE FROM base WHERE key = ?", ([key] for key, v in versions.items() if not v))
        self.database.executemany(
            "REPLACE INTO base (key, path, data) VALUES (?, ?, ?)",
            ((key, *columns(version)) for key, version in versions.items() if version),
        )

    def drop(self, absent: Iterable[Key]) -> None:
        """Forget the base, because the graph is not the one it was agreed with. Deletes are remembered."""
        with self.database as database:
            database.execute("DELETE FROM open WHERE standing <> 'deleted'")
            database.execute(
                "REPLACE INTO open SELECT key, 'deleted' FROM deletes WHERE key NOT IN (SELECT key FROM base)"
            )
            database.executemany("REPLACE INTO open VALUES (?, 'deleted')", ([key] for key in absent))
            database.execute("DELETE FROM base")
            database.execute("REPLACE INTO notes VALUES ('identity', random())")
            self._set_note("cursor", Cursor(0, 0))

    def open_items(self) -> dict[Key, Standing]:
        """The items that the next sync has to look at, whether or not anything changes."""
        return dict(self.database.execute("SELECT key, standing FROM open"))

    def set_open(self, standings: Mapping[Key, Standing], settled: Collection[Key] = ()) -> None:
        """Open some items and close others."""
        with self.database as database:
            database.execute(f"DELETE FROM open WHERE key {AMONG}", [as_list(settled)])
            database.executemany("REPLACE INTO open VALUES (?, ?)", standings.items())

    def guarded_deletes(self, seconds: float) -> int:
        """How many deletes have lately passed the delete stop."""
        query = "SELECT count(*) FROM deletes WHERE guarded AND at > ?"
        return int(self.database.execute(query, [time.time() - seconds]).fetchone()[0])

    def note_deletes(self, deletes: Mapping[Key, bool]) -> None:
        """Remember deletes, each with whether it counts towards the delete stop."""
        if deletes:
            now = time.time()
            with self.database as database:
                database.execute("DELETE FROM deletes WHERE at < ?", [now - KEPT_DAYS * 86400])
                database.executemany("REPLACE INTO deletes VALUES (?, ?, ?)", ((k, now, g) for k, g in deletes.items()))

    def units(self) -> Units:
        """The units that earlier syncs have looked up."""
        rows = self.database.execute("SELECT unit, conversion FROM units")
        return Units({json.loads(unit): Conversion(*json.loads(conversion)) for unit, conversion in rows})

    def keep_units(self, units: Units) -> None:
        """Spare later syncs the look-ups."""
        if new := units.known.keys() - self.units().known.keys():
            with self.database:
                rows = ((json.dumps(unit), json.dumps(units.known[unit])) for unit in new)
                self.database.executemany("REPLACE INTO units VALUES (?, ?)", rows)

    def _note(self, name: str) -> Any:
        row = self.database.execute("SELECT value FROM notes WHERE name = ?", [name]).fetchone()
        return row and json.loads(row[0])

    def _set_note(self, name: str, value: object) -> None:
        self.database.execute("REPLACE INTO notes VALUES (?, ?)", [name, json.dumps(value)])
