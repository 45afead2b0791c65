"""The one way in which files are written: journal, stage, check the old bytes, exchange, keep what was displaced."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from cleargraph.graph.log import Change
from cleargraph.progress import tracked
from cleargraph.site import Site
from cleargraph.sync.base import Base
from cleargraph.sync.journal import Journal, Write
from cleargraph.sync.kept import Kept
from cleargraph_loaders.kinds.item import Key, Version
from cleargraph_loaders.messages import Message
from cleargraph_loaders.tree.atomic import rename_new, swap
from cleargraph_loaders.tree.folders import Folders

DISPLACED_SECONDS = 10
"""How long a displaced file is watched, at least, for a save by an editor that had it open."""
_FEW_FILES = 64


class Stale(OSError):
    """The file is no longer what the plan took it to be."""

    def __init__(self) -> None:
        super().__init__(errno.EAGAIN, Message("it changed while it was being synced"))


class Applier:
    """Used while the workspace is locked."""

    def __init__(self, site: Site, base: Base, kept: Kept) -> None:
        self._clear, self._displaced = site.clear, site.folder / "displaced"
        self._progress, self._tracker, self._base, self._kept = site.progress, site.tracker, base, kept
        self._journal = Journal(base)
        self.unmerged: dict[Key, str] = {}
        """The paths of saves that went to a displaced file and could not be put back. They are kept."""

    def write(self, changes: Sequence[Change], received: bool) -> dict[Key, OSError]:
        """Make the changes, and return the errors of those that could not be made.

        Unless they were `received` from the graph, they belong together: if one fails, none is made.
        """
        self._kept.add("received" if received else "edited", changes)
        writes = self._journal.begin(changes, received)
        failures = self._carry_out(writes, together=not received)
        if failures and not received:
            made = [w for w in writes if w.key not in failures and self._has(w.new, w.path)]
            self._carry_out(self._journal.begin([Change(w.key, w.new, w.old) for w in made], received), together=False)
        return failures

    def recover(self, writing: bool) -> bool:
        """Finish what a killed process left and, when `writing`, look after displaced files. True if there was any."""
        interrupted = [write for write, _ in self._journal.entries(ended=False) if writing or write.received]
        made = {write.token for write in interrupted if self._was_made(write)}
        self._journal.end([w for w in interrupted if w.token in made or w.received], made)
        if not writing:
            return bool(interrupted)
        # The planner makes a received change again. Nothing but the journal knows the rest of a rename.
        redo = [self._resumed(w) for w in interrupted if w.token not in made and not w.received]
        self._carry_out(redo, together=False)
        ended = self._journal.entries(ended=True)
        saved = self._watch([write for write, _ in ended])
        self._release([write for write, at in ended if at < time.time() - DISPLACED_SECONDS])
        return bool(interrupted or saved)

    def _carry_out(self, writes: list[Write], together: bool) -> dict[Key, OSError]:
        failures: dict[Key, OSError] = {}
        made: set[str] = set()
        folders = Folders(self._clear)
        flush_each = len(writes) <= _FEW_FILES or sys.platform == "win32"
        for write in tracked(writes, Message("Writing files"), self._progress):
            try:
                self._stage(write, folders, flush_each)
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
        self._journal.end(writes, made)
        folders.prune()
        if self._tracker:
            self._tracker.mark(version.path for write in writes for version in (write.old, write.new) if version)
        return failures | dict.fromkeys(self._watch([w for w in writes if w.token in made and w.old]), Stale())

    def _stage(self, write: Write, folders: Folders, flush: bool) -> None:
        for version in (write.old, write.new):
            if version:
                folders.prepare(version.path)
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

    def _exchange(self, write: Write) -> None:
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
        if write.displaces:
            self._displace(write)

    def _displace(self, write: Write) -> None:
        self._displaced.mkdir(exist_ok=True)
        shutil.move(self._staged(write), self._displaced / write.token)

    def _was_made(self, write: Write) -> bool:
        """Find out how far an interrupted write came, and clear its staged file away."""
        staged = self._staged(write)
        if (content := _content(staged)) is not None:
            if write.new and write.new.data.startswith(content) and not (write.old and write.old.data == content):
                staged.unlink()
                return False
            self._displace(write)
        return (self._displaced / write.token).exists() or bool(write.new and self._has(write.new, write.path))

    def _resumed(self, write: Write) -> Write:
        """A write that may have been interrupted between moving its file and replacing the text."""
        if write.old and self._has(moved := Version(write.path, write.old.data), write.path):
            return write._replace(old=moved)
        return write

    def _watch(self, writes: list[Write]) -> list[Key]:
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

    def _put_back(self, write: Write) -> None:
        current = self._base.get([write.key]).get(write.key) if write.received else write.new
        path = current.path if current else write.path
        if not self._has(current, path):
            raise Stale
        # The save was an edit of the old version, so that is what to merge it against.
        with self._base.database:
            self._base.put({write.key: write.old})
        Folders(self._clear).prepare(path)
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

    def _release(self, writes: list[Write]) -> None:
        for write in writes:
            (self._displaced / write.token).unlink(missing_ok=True)
        self._journal.forget(writes)

    def _staged(self, write: Write) -> Path:
        return self._clear / write.path.rpartition("/")[0] / f".cleargraph-{write.token}"

    def _has(self, version: Version | None, path: str) -> bool:
        return _content(self._clear / path) == (version.data if version else None)


def _content(path: Path) -> bytes | None:
    try:
        return None if path.is_symlink() else path.read_bytes()
    except OSError:
        return None
