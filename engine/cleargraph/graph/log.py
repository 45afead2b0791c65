"""The log: what each revision changed, and its nonce."""

import time
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from cleargraph.graph.connection import Transaction
from cleargraph.graph.head import Head, new_nonce
from cleargraph.graph.pages import Damaged, Page, pack, read_pages, unpack
from cleargraph_loaders.kinds.item import Key, Version

KEPT_DAYS = 30
PAGE_BYTES = 32 * 1024
PAGE_REVISIONS = 1000
_TRIMMED = 0


class Cursor(NamedTuple):
    """The revision that a workspace has seen."""

    revision: int
    nonce: int


class Change(msgspec.Struct, array_like=True, gc=False):
    """One item before and after. Of a new item only the path is kept: its record has the text."""

    key: Key
    before: Version | None
    after: Version | None


class Entry(msgspec.Struct):
    """One revision."""

    revision: int
    sync: int
    """The first revision of its sync. A large sync makes several."""
    at: float
    author: str | None
    """The workspace; None for another Cypher client."""
    changes: list[Change]


class Log:
    """The log as one transaction sees it."""

    def __init__(self, tx: Transaction, pages: list[Page], head: Head) -> None:
        self._tx, self._pages, self._head = tx, pages, head
        self._new: list[tuple[Entry, int]] = []

    def contains(self, cursor: Cursor) -> bool:
        """Whether the graph has grown from that revision. A wiped or restored one has not."""
        if cursor == (self._head.revision, self._head.nonce) or cursor.revision == 0:
            return True
        index = bisect_right([page.first for page in self._pages], cursor.revision) - 1
        if index < 0 or cursor.revision > self._head.revision:
            return False
        ((page, properties),) = read_pages(self._tx, [self._pages[index]])
        return _nonces(properties)[cursor.revision - page.first :][:1] == [cursor.nonce]

    def entries(self) -> Iterator[Entry]:
        """What is still kept, newest first."""
        for page in reversed(self._pages):
            if page.mark != _TRIMMED:
                ((_, properties),) = read_pages(self._tx, [page])
                yield from reversed(unpack(properties.get("_data"), list[Entry]))

    def append(self, author: str | None, changes: list[Change], sync: int | None = None) -> Entry:
        """Make a revision, and move the head to it."""
        head = self._head
        head.revision, head.nonce = head.revision + 1, new_nonce()
        changes = [
            Change(change.key, None, Version(change.after.path, b"")) if change.after and not change.before else change
            for change in changes
        ]
        entry = Entry(head.revision, sync or head.revision, time.time(), author, changes)
        self._new.append((entry, head.nonce))
        return entry

    def save(self) -> None:
        """Write the new revisions. Old pages lose their content but keep their nonces, for those long away."""
        if not self._new:
            return
        now = int(time.time())
        entries, nonces = [entry for entry, _ in self._new], [nonce for _, nonce in self._new]
        expired = [page for page in self._pages if _TRIMMED < page.mark < now - KEPT_DAYS * 86400]
        dropped = [page.handle for page in expired]
        pages = [_page(page.first, _TRIMMED, _nonces(old), []) for page, old in read_pages(self._tx, expired)]
        last = [page for page in self._pages[-1:] if page.mark != _TRIMMED and page not in expired]
        for page, old in read_pages(self._tx, last):
            if len(old.get("_data", b"")) < PAGE_BYTES and len(_nonces(old)) < PAGE_REVISIONS:
                entries, nonces = unpack(old.get("_data"), list[Entry]) + entries, _nonces(old) + nonces
                dropped.append(page.handle)
        pages.append(_page(entries[0].revision, now, nonces, entries))
        self._tx.value("books/write_pages", label="_Log", dropped=dropped, pages=pages)


def _page(first: int, mark: int, nonces: list[int], entries: list[Entry]) -> dict[str, Any]:
    return {"_first": first, "_mark": mark, "_nonces": nonces, "_data": pack(entries)}


def _nonces(properties: dict[str, Any]) -> list[int]:
    if not isinstance(nonces := properties.get("_nonces"), list):
        raise Damaged
    return nonces
