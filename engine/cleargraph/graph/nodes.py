"""Reading items' nodes as shapes."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import msgspec

from cleargraph.graph.connection import Transaction
from cleargraph_loaders.kinds.catalogue import BY_LABEL, KINDS
from cleargraph_loaders.kinds.item import Key, key_of, split_key
from cleargraph_loaders.kinds.shape import Link, Shape, digest
from cleargraph_loaders.tree.names import SLUG

LABELS = [*BY_LABEL, "Value", "Assertion", "Evidence", "Missing"]
BOOKKEEPING_LABELS = ["_Head", "_Records", "_Log"]
TYPES = sorted({type for kind in KINDS.values() for type in kind.links})
_READING = {
    "labels": {kind.name: kind.label for kind in KINDS.values()},
    "targets": LABELS,
    "types": TYPES,
    "slug": SLUG.pattern,
}


class Node(msgspec.Struct, gc=False):
    """A node with the edges that sync looks after."""

    handle: str
    labels: list[str]
    shape: Shape
    ends: list[list[str]]
    """For each link, the handles of the edge and of its target."""

    @property
    def key(self) -> Key | None:
        """The item that it claims to be."""
        return claimed_key(self.handle, self.labels, self.shape.properties)

    @property
    def has_two_labels(self) -> bool:
        """Whether it has more than one of the built-in labels."""
        return sum(label in LABELS for label in self.labels) > 1

    @property
    def digest(self) -> bytes:
        """Equal to its record's if nobody has edited it."""
        return node_digest(self.labels, self.shape.properties, self.shape.links)


def claimed_key(handle: str, labels: list[str], properties: dict[str, Any]) -> Key | None:
    """The key of a node with an item's label. One without a text id goes by its element id."""
    for label in labels:
        if label in BY_LABEL:
            id = properties.get("id")
            return key_of(label, id if isinstance(id, str) else handle)
    return None


def node_digest(labels: list[str], properties: dict[str, Any], links: list[Any]) -> bytes:
    """The digest of a node's shape. Users' own labels do not count; a second built-in one does."""
    if len(labels) > 1 and sum(label in LABELS for label in labels) > 1:
        return b"labels"
    return digest(properties, links)


def digest_all(tx: Transaction) -> Iterator[tuple[Key | None, str, bytes]]:
    """The key, handle and digest of every item's node. Other clients' commits can tear this read."""
    for rows in tx.column("sync/read_items", handles=None, **_READING):
        for handle, labels, properties, links in rows:
            yield claimed_key(handle, labels, properties), handle, node_digest(labels, properties, links)


def read_nodes(tx: Transaction, handles: Collection[str], lock: bool) -> dict[str, Node]:
    """Those of some nodes that exist, by handle."""
    if not handles:
        return {}
    if lock:
        tx.value("sync/lock_items", handles=sorted(handles))
    return {
        handle: Node(handle, labels, Shape(properties, [*map(_link, links)]), [link[5:] for link in links])
        for rows in tx.column("sync/read_items", handles=list(handles), **_READING)
        for handle, labels, properties, links in rows
    }


def _link(row: list[Any]) -> Link:
    type, label, id, properties, part = row[:5]
    # Any client may have set the target's id to anything.
    name = id if id is None or isinstance(id, str) else repr(id)
    return Link(type, label, name, properties, part and Shape(part[0], [*map(_link, part[1])]))


def locate(tx: Transaction, keys: Iterable[Key]) -> dict[Key, str]:
    """The handles of the nodes that some keys have."""
    ids: dict[str, list[str]] = {}
    for key in keys:
        kind, id = split_key(key)
        ids.setdefault(kind.capitalize(), []).append(id)
    return _located(tx, ids)


def locate_stand_ins(tx: Transaction, keys: Iterable[Key]) -> dict[Key, str]:
    """The handles of the `Missing` nodes that have the ids of some keys, whatever kind they stand in for."""
    ids = list({split_key(key)[1] for key in keys})
    return _located(tx, {"Missing": ids} if ids else {})


def _located(tx: Transaction, ids: dict[str, list[str]]) -> dict[Key, str]:
    return dict(tx.value("sync/locate", ids=ids)) if ids else {}
