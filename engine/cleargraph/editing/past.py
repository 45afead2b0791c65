"""Reading the past: the graph's log, and what this workspace has kept."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import groupby
from typing import NamedTuple, TypeVar

from cleargraph.editing.perform import Ontology
from cleargraph.graph.books import Books
from cleargraph.graph.connection import Graph, Transaction
from cleargraph.graph.head import read_head
from cleargraph.graph.log import KEPT_DAYS, Change, Entry
from cleargraph.graph.pages import Damaged
from cleargraph.sync.naming import candidates, pick
from cleargraph_loaders.kinds.catalogue import kind_of
from cleargraph_loaders.kinds.item import Key, Version
from cleargraph_loaders.messages import Message

T = TypeVar("T")
_ATTEMPTS = 3


class Sync(NamedTuple):
    """The revisions of one sync, as one."""

    number: int
    at: datetime
    author: str | None
    changes: dict[Key, Change]


def read_log(graph: Graph, read: Callable[[Iterator[Entry]], T]) -> T:
    """Work through the log, newest first. Damaged bookkeeping has no log."""

    def attempt(tx: Transaction) -> T:
        head = read_head(tx)
        return read(Books(tx, head).log.entries() if head else iter(()))

    for _ in range(_ATTEMPTS):
        try:
            return graph.write(attempt)
        except Damaged:
            continue  # Most likely another workspace's sync replaced a page just then.
    return read(iter(()))


def syncs(entries: Iterator[Entry]) -> Iterator[Sync]:
    """Neighbouring revisions of one sync, joined."""
    for _, group in groupby(entries, lambda entry: entry.sync):
        yield joined(list(group))


def joined(entries: list[Entry]) -> Sync:
    """Revisions of one sync, given newest first."""
    changes: dict[Key, Change] = {}
    for entry in entries:
        for change in entry.changes:
            later = changes.get(change.key, change)
            changes[change.key] = Change(change.key, change.before, later.after)
    last = entries[0]
    return Sync(last.sync, moment(last.at), last.author, changes)


def moment(seconds: float) -> datetime:
    """A stored time, to the second."""
    return datetime.fromtimestamp(int(seconds), UTC)


def earlier_versions(now: Ontology, name: str) -> tuple[Key, list[tuple[datetime, Version]]]:
    """The item that a name stands for, and its other versions with when each was replaced, newest first."""
    keys = set(candidates(name))
    dated = [(kept.at, kept.change) for kept in now.syncer.kept.of(keys)]
    dated += read_log(now.syncer.graph, lambda log: [(e.at, c) for e in log for c in e.changes if c.key in keys])
    # The last good version of a file that is broken, or whose removal is held, has not been replaced yet.
    dated += [(datetime.now(UTC).timestamp(), Change(k, v, None)) for k, v in now.syncer.base.get(keys).items()]

    found: dict[Key, dict[tuple[str | None, bytes], tuple[datetime, Version]]] = {}
    for at, change in sorted(dated, key=lambda pair: -pair[0]):
        present = None if change.key in now.report.held else now.on_disk(change.key)
        if change.before and (not present or _gist(change.key, change.before) != _gist(change.key, present)):
            version = change.before
            if present and _gist(change.key, version)[0] == _gist(change.key, present)[0]:
                version = Version(present.path, version.data)
            found.setdefault(change.key, {}).setdefault(_gist(change.key, version), (moment(at), version))
    key = pick(name, found, Message("has no earlier version from the last {days} days", days=KEPT_DAYS))
    return key, list(found[key].values())


def _gist(key: Key, version: Version) -> tuple[str | None, bytes]:
    """A version, apart from where its parent's folder happened to be."""
    return kind_of(key).parent_in(version.path), version.data
