"""The journal: each write of a file, from before it begins until its displaced file is let go."""

import secrets
import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from cleargraph.graph.log import Change
from cleargraph.sync.base import Base
from cleargraph.sync.database import AMONG, as_list, columns, version_in
from cleargraph_loaders.kinds.item import Key, Version


class Write(NamedTuple):
    """One file's change. The token names its staged file, and later its displaced one."""

    token: str
    key: Key
    old: Version | None
    new: Version | None
    received: bool
    """Whether the new version is the graph's, and so becomes the base."""

    @property
    def path(self) -> str:
        """Where the file ends up, or was."""
        version = self.new or self.old
        assert version
        return version.path

    @property
    def stages(self) -> bool:
        """Whether there is new text."""
        return self.new is not None and (self.old is None or self.old.data != self.new.data)

    @property
    def displaces(self) -> bool:
        """Whether an old file is taken out of the tree, and not merely moved."""
        return self.old is not None and (self.stages or self.new is None)


class Journal:
    """It shares the base's file, so that the two change together."""

    def __init__(self, base: Base) -> None:
        self._base = base

    def begin(self, changes: Sequence[Change], received: bool) -> list[Write]:
        """Note the writes that some changes take, in the order in which to make them."""
        # Removals first: on some systems a new name is the old one in another letter case.
        ordered = sorted(changes, key=lambda change: change.after is not None)
        writes = [Write(secrets.token_hex(8), c.key, c.before, c.after, received) for c in ordered]
        with self._base.database as database:
            rows = ((w.token, w.key, *columns(w.old), *columns(w.new), w.received) for w in writes)
            database.executemany("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, NULL)", rows)
        return writes

    def entries(self, ended: bool) -> list[tuple[Write, float]]:
        """The writes that have ended, each with its time, or those that have not."""
        rows = self._base.database.execute("SELECT * FROM journal WHERE (done NOTNULL) = ? ORDER BY rowid", [ended])
        return [
            (Write(token, key, version_in(*versions[:2]), version_in(*versions[2:]), received), done)
            for token, key, *versions, received, done in rows
        ]

    def end(self, writes: Sequence[Write], made: Collection[str]) -> None:
        """Move the base, last of all: after a crash the old one only causes a repeat, never a delete."""
        watched = {write.token for write in writes if write.token in made and write.displaces}
        with self._base.database as database:
            self._base.put({w.key: w.new for w in writes if w.received and w.token in made})
            database.executemany("UPDATE journal SET done = ? WHERE token = ?", ((time.time(), t) for t in watched))
            self.forget([write for write in writes if write.token not in watched])

    def forget(self, writes: Sequence[Write]) -> None:
        """Drop entries, and commit."""
        with self._base.database as database:
            if writes:
                database.execute(f"DELETE FROM journal WHERE token {AMONG}", [as_list([w.token for w in writes])])
