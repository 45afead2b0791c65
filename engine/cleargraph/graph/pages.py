"""Bookkeeping is packed into a few nodes, so that a bare `MATCH (n)` is mostly the user's data."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

import msgspec

from cleargraph.graph.connection import Transaction

T = TypeVar("T")


class Damaged(Exception):
    """Some client has removed or changed a part of the bookkeeping."""


class Page(NamedTuple):
    """A bookkeeping node, without its content."""

    first: Any
    """The lowest key or revision that belongs on it."""
    mark: int
    """When it last changed: a revision for records, a time for the log."""
    handle: str


def pack(value: object) -> bytes:
    """A value as a property."""
    return zlib.compress(msgspec.msgpack.encode(value), 1)


def unpack(data: Any, type: type[T]) -> T:
    """The value in a property."""
    try:
        return msgspec.msgpack.decode(zlib.decompress(data), type=type)
    except (TypeError, zlib.error, msgspec.DecodeError) as error:
        raise Damaged from error


def list_pages(tx: Transaction) -> tuple[list[Page], list[Page]]:
    """The pages of the records and of the log, each in order."""
    records: list[Page] = []
    log: list[Page] = []
    for is_log, handle, first, mark in tx.value("books/list_pages"):
        if not isinstance(first, int if is_log else str) or not isinstance(mark, int):
            raise Damaged
        (log if is_log else records).append(Page(first, mark, handle))
    return sorted(records), sorted(log)


def read_pages(tx: Transaction, pages: Iterable[Page]) -> Iterator[tuple[Page, dict[str, Any]]]:
    """Each page with its properties."""
    wanted = {page.handle: page for page in pages}
    found = tx.rows("books/read_pages", handles=list(wanted)) if wanted else []
    if len(found) < len(wanted):
        raise Damaged
    return ((wanted[row["handle"]], row["properties"]) for row in found)
