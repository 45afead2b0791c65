"""Records: each item's file as the graph last accepted it, on pages in order of key.

They stand apart from the items' nodes, so they survive whatever Cypher does to those.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

import msgspec

from cleargraph.graph.connection import Transaction
from cleargraph.graph.pages import Damaged, Page, pack, read_pages, unpack
from cleargraph_loaders.kinds.catalogue import KINDS
from cleargraph_loaders.kinds.item import Key, Version, split_key

PAGE_BYTES = 128 * 1024
LAST_KEY = "\U0010ffff"


class Record(msgspec.Struct, array_like=True, gc=False):
    """One item."""

    version: Version
    revision: int
    """The revision that made this version."""
    handle: str
    """The element id of the item's node."""
    digest: bytes
    """Of the shape that the node was given."""
    former: tuple[Key, ...] = ()
    """The keys that it had before its last few renames."""


class Records:
    """The records as one transaction sees them. Pages are read when first needed."""

    def __init__(self, tx: Transaction, pages: list[Page], expected: int) -> None:
        if len(pages) != expected or (pages and pages[0].first != ""):
            raise Damaged
        self._tx = tx
        self._pages = pages or [Page("", 0, "")]
        self._firsts = [page.first for page in self._pages]
        self._content: dict[str, dict[Key, Record]] = {} if pages else {"": {}}
        self._dirty: set[int] = set()

    def get(self, keys: Iterable[Key]) -> dict[Key, Record]:
        """The records that exist for some keys."""
        places = {key: self._index(key) for key in keys}
        self._load(set(places.values()))
        found = ((key, self._content[self._firsts[index]].get(key)) for key, index in places.items())
        return {key: record for key, record in found if record}

    def starting_with(self, prefix: str) -> dict[Key, Record]:
        """The records whose keys begin alike."""
        indexes = range(self._index(prefix), self._index(prefix + LAST_KEY) + 1)
        self._load(indexes)
        pages = (self._content[self._firsts[index]] for index in indexes)
        return {key: record for page in pages for key, record in page.items() if key.startswith(prefix)}

    def pages_after(self, revision: int) -> Iterator[tuple[Key, Key, dict[Key, Record]]]:
        """Each page that changed after a revision: its first key, the next page's, and its records."""
        indexes = [index for index, page in enumerate(self._pages) if page.mark > revision]
        self._load(indexes)
        bounds = [*self._firsts, LAST_KEY]
        return ((bounds[index], bounds[index + 1], self._content[bounds[index]]) for index in indexes)

    def put(self, records: dict[Key, Record | None]) -> None:
        """Add, replace and remove records."""
        self._load({self._index(key) for key in records})
        for key, record in records.items():
            index = self._index(key)
            self._dirty.add(index)
            if record:
                self._content[self._firsts[index]][key] = record
            else:
                self._content[self._firsts[index]].pop(key, None)

    def save(self, revision: int) -> int:
        """Write the pages that changed, and return how many pages there are."""
        for index in sorted(self._dirty, reverse=True):
            if index and not self._content[self._firsts[index]]:
                # The page before takes over the range, so it has to show that something there changed.
                self._dirty.add(index - 1)
                self._load([index - 1])
        pages = [
            {"_first": first, "_mark": revision, "_data": pack(content)}
            for index in self._dirty
            for first, content in _split(self._firsts[index], self._content[self._firsts[index]])
            if content or not first
        ]
        dropped = [handle for index in self._dirty if (handle := self._pages[index].handle)]
        if self._dirty:
            self._tx.value("books/write_pages", label="_Records", dropped=dropped, pages=pages)
        return sum(bool(page.handle) for page in self._pages) - len(dropped) + len(pages)

    def _index(self, key: Key) -> int:
        return bisect_right(self._firsts, key) - 1

    def _load(self, indexes: Iterable[int]) -> None:
        unread = [self._pages[index] for index in indexes if self._firsts[index] not in self._content]
        for page, properties in read_pages(self._tx, unread):
            content = self._content[page.first] = unpack(properties.get("_data"), dict[Key, Record])
            if not {split_key(key)[0] for key in content} <= KINDS.keys():
                raise Damaged


def _split(first: Key, content: dict[Key, Record]) -> Iterator[tuple[Key, dict[Key, Record]]]:
    """A page, or several if it has grown to twice the usual size."""
    if sum(len(record.version.data) for record in content.values()) < 2 * PAGE_BYTES:
        yield first, content
        return
    page: dict[Key, Record] = {}
    size = 0
    for key in sorted(content):
        if size >= PAGE_BYTES:
            yield first, page
            first, page, size = key, {}, 0
        page[key] = content[key]
        size += len(content[key].version.data)
    yield first, page
