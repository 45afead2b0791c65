"""The one way in which files are written: journal, stage, check the old bytes, exchange, keep what was displaced."""

import contextlib
import errno
import os
import secrets
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cleargraph.graph.log import Change
from cleargraph.progress import tracked
from cleargraph.site import Site
from cleargraph.sync.base import Base
from cleargraph.sync.database import columns, version_in
from cleargraph.sync.kept import Kept
from cleargraph_loaders.kinds.catalogue import kind_at
from cleargraph_loaders.kinds.item import Key, Version
from cleargraph_loaders.messages import Message
from cleargraph_loaders.tree.atomic import rename_new, swap
from cleargraph_loaders.tree.names import is_safe_path

DISPLACED_SECONDS = 10
"""How long a displaced file is watched, at least, for a save by an editor that had it open."""
_FEW_FILES = 64


class Stale(OSError):
    """The file is no longer what the plan took it to be."""

    def __init__(self) -> None:
        super().__init__(errno.EAGAIN, Message("it changed while it was being synced"))


class _Write(NamedTuple):
    token: str
    key: Key
    old: Version | None
    new: Version | None
    received: bool
    """Whether the new version is the graph's, and so becomes the base."""

    @property
    def path(self) -> str:
        version = self.new or self.old
        assert version
        return version.path

    @property
    def stages(self) -> bool:
        return self.new is not None and (self.old is None or self.old.data != self.new.data)


class Applier:
    """Used while the workspace is locked."""

    def __init__(self, site: Site, base: Base, kept: Kept) -> None:
        self._clear, self._displaced = site.clear, site.folder / "displaced"
        self._progress, self._tracker, self._base, self._kept = site.progress, site.tracker, base, kept
        self._real_folders: set[str] = set()
        self.unmerged: dict[Key, str] = {}
        """The paths of saves that went to a displaced file and could not be put back. They are kept."""

    def write(self, changes: Sequence[Change], received: bool) -> dict[Key, OSError]:
        """Make the changes, and return the errors of those that could not be made.

        Unless they were `received` from the graph, they belong together: if one fails, none is made.
        """
        self._kept.add("received" if received else "edited", changes)
        writes = self._journal(changes, received)
        failures = self._carry_out(writes, together=not received)
        if failures and not received:
            made = [w for w in writes if w.key not in failures and self._has(w.new, w.path)]
            self._carry_out(self._journal([Change(w.key, w.new, w.old) for w in made], received), together=False)
        return failures

    def recover(self, writing: bool) -> None:
        """Finish what a killed process left. When `writing`, also look after displaced files."""
        rows = self._base.database.execute("SELECT * FROM journal ORDER BY rowid").fetchall()
        entries = [
            (_Write(token, key, version_in(*versions[:2]), version_in(*versions[2:]), received), done)
            for token, key, *versions, received, done in rows
        ]
        interrupted = [write for write, done in entries if not done and (writing or write.received)]
        made = {write.token for write in interrupted if self._was_made(write)}
        # The planner makes a received change again. Nothing but the journal knows the rest of a rename.
        redo = [w for w in interrupted if w.token not in made and not w.received]
        self._record([w for w in interrupted if w.token in made or w.received], made)
        if writing:
            self._carry_out([self._resumed(write) for write in redo], together=False)
            watched = [(write, done) for write, done in entries if done or write.token in made]
            self._watch([write for write, _ in watched])
            self._release([w for w, done in watched if done and done < time.time() - DISPLACED_SECONDS])

    def _journal(self, changes: Sequence[Change], received: bool) -> list[_Write]:
        # Removals first: on some systems a new name is the old one in another letter case.
        ordered = sorted(changes, key=lambda change: change.after is not None)
        writes = [_Write(secrets.token_hex(8), c.key, c.before, c.after, received) for c in ordered]
        with self._base.database as database:
            rows = ((w.token, w.key, *columns(w.old), *columns(w.new), w.received) for w in writes)
            database.executemany("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, NULL)", rows)
        return writes

    def _carry_out(self, writes: list[_Write], together: bool) -> dict[Key, OSError]:
        failures: dict[Key, OSError] = {}
        made: set[str] = set()
        self._real_folders.clear()
        flush_each = len(writes) <= _FEW_FILES or sys.platform == "win32"
        for write in tracked(writes, Message("Writing files"), self._progress):
            try:
                self._stage(write, flush_each)
            except OSError as error:
                failures[write.key] = error
        if sys.platform != "win32" and not flush_each and any(write.old and write.stages for write in writes):
            os.sync()
        for write in writes:
            try:
                if write.key not in failures and not (together and failures):
                    self._exchange(write)
                    made.add(write.token)
            except OSError as error:
                failures[write.key] = error
            if write.token not in made and self._was_made(write):
                made.add(write.token)
                failures.pop(write.key, None)
        self._record(writes, made)
        self._prune()
        if self._tracker:
            self._tracker.mark(version.path for write in writes for version in (write.old, write.new) if version)
        return failures | dict.fromkeys(self._watch([w for w in writes if w.token in made and w.old]), Stale())

    def _stage(self, write: _Write, flush: bool) -> None:
        for version in (write.old, write.new):
            if version:
                self._prepare_folder(version.path)
        if write.old and not self._has(write.old, write.old.path):
            raise Stale
        if write.new and write.stages:
            with self._staged(write).open("xb") as file:
                file.write(write.new.data)
                if write.old and flush:
                    file.flush()
                    os.fsync(file.fileno())
            if write.old:
                shutil.copymode(self._clear / write.old.path, self._staged(write))

    def _exchange(self, write: _Write) -> None:
        old, new, staged, target = write.old, write.new, self._staged(write), self._clear / write.path
        try:
            if not old:
                rename_new(staged, target)
                return
            if not new:
                os.rename(target, staged)
            elif old.path != new.path:
                rename_new(self._clear / old.path, target)
            if write.stages:
                swap(staged, target)
        except FileNotFoundError as error:
            raise Stale from error
        if write.stages or not new:
            self._displace(write)

    def _displace(self, write: _Write) -> None:
        self._displaced.mkdir(exist_ok=True)
        shutil.move(self._staged(write), self._displaced / write.token)

    def _was_made(self, write: _Write) -> bool:
        """Find out how far an interrupted write came, and clear its staged file away."""
        staged = self._staged(write)
        if (content := _content(staged)) is not None:
            if write.new and write.new.data.startswith(content) and not (write.old and write.old.data == content):
                staged.unlink()
                return False
            self._displace(write)
        return (self._displaced / write.token).exists() or bool(write.new and self._has(write.new, write.path))

    def _resumed(self, write: _Write) -> _Write:
        """A write that may have been interrupted between moving its file and replacing the text."""
        if write.old and self._has(moved := Version(write.path, write.old.data), write.path):
            return write._replace(old=moved)
        return write

    def _record(self, writes: list[_Write], made: set[str]) -> None:
        """Saved last: after a crash the old base only causes a repeat, never a delete."""
        watched = {w.token for w in writes if w.token in made and w.old and (w.stages or not w.new)}
        with self._base.database as database:
            self._base.put({w.key: w.new for w in writes if w.received and w.token in made})
            database.executemany("UPDATE journal SET done = ? WHERE token = ?", ((time.time(), t) for t in watched))
            database.executemany(
                "DELETE FROM journal WHERE token = ?", ([w.token] for w in writes if w.token not in watched)
            )

    def _watch(self, writes: list[_Write]) -> list[Key]:
        """Put back the displaced files that hold a save, so that the next plan merges it. Returns their keys."""
        saved = []
        for write in writes:
            content = _content(self._displaced / write.token)
            if write.old and content not in (None, write.old.data):
                self._kept.add("edited", [Change(write.key, Version(write.path, content or b""), write.new)])
                try:
                    self._put_back(write)
                except OSError:
                    self.unmerged[write.key] = write.path
                self._release([write])
                saved.append(write.key)
        return saved

    def _put_back(self, write: _Write) -> None:
        current = self._base.get([write.key]).get(write.key) if write.received else write.new
        path = current.path if current else write.path
        if not self._has(current, path):
            raise Stale
        # The save was an edit of the old version, so that is what to merge it against.
        with self._base.database:
            self._base.put({write.key: write.old})
        self._prepare_folder(path)
        staged = self._staged(write._replace(new=current))
        shutil.move(self._displaced / write.token, staged)
        if not current:
            rename_new(staged, self._clear / path)
            return
        swap(staged, self._clear / path)
        if _content(staged) != current.data:
            # Saved yet again in that instant, and the later save is the one that counts.
            swap(staged, self._clear / path)
        staged.unlink()

    def _release(self, writes: list[_Write]) -> None:
        for write in writes:
            (self._displaced / write.token).unlink(missing_ok=True)
        with self._base.database as database:
            database.executemany("DELETE FROM journal WHERE token = ?", ([write.token] for write in writes))

    def _prepare_folder(self, path: str) -> None:
        """Make the folders above a file, and refuse a way that leaves the tree."""
        if not kind_at(path) or not is_safe_path(path):
            raise OSError(errno.EINVAL, Message("no item can be stored at this path"))
        names = path.split("/")[:-1]
        for depth in range(1, len(names) + 1):
            if (folder := "/".join(names[:depth])) not in self._real_folders:
                if (self._clear / folder).is_symlink():
                    raise OSError(errno.ELOOP, Message("clear/{path} is a symbolic link", path=folder))
                (self._clear / folder).mkdir(exist_ok=True)
                self._real_folders.add(folder)

    def _prune(self) -> None:
        """Remove the folders, below those of the kinds, that these writes have left empty."""
        for folder in sorted(self._real_folders, reverse=True):
            if folder.count("/") > 1:
                with contextlib.suppress(OSError):
                    (self._clear / folder).rmdir()
        self._real_folders.clear()

    def _staged(self, write: _Write) -> Path:
        return self._clear / write.path.rpartition("/")[0] / f".cleargraph-{write.token}"

    def _has(self, version: Version | None, path: str) -> bool:
        return _content(self._clear / path) == (version.data if version else None)


def _content(path: Path) -> bytes | None:
    try:
        return None if path.is_symlink() else path.read_bytes()
    except OSError:
        return None
