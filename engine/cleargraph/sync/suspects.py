"""Reading the graph back, to find the nodes that no longer match their records."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from cleargraph.graph.connection import Transaction
from cleargraph.graph.nodes import Node, digest_all, locate, locate_stand_ins, read_nodes
from cleargraph.graph.records import Record
from cleargraph_loaders.changes.rearrange import mentioning
from cleargraph_loaders.kinds.catalogue import KINDS, kind_of, load_as
from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.item import Item, Key, split_key
from cleargraph_loaders.kinds.shape import Shape


@dataclass
class Suspects:
    """Everything in which the graph differs from its records, read at one consistent moment."""

    records: dict[Key, Record]
    """All of them."""
    keys: set[Key] = field(default_factory=set)
    """The records whose node is changed or gone."""
    nodes: dict[str, Node] = field(default_factory=dict)
    """By handle: the nodes that match no record."""
    expected: dict[Key, tuple[Item, Shape]] = field(default_factory=dict)
    """What each of `keys` should be, unless its record is not even a valid item."""
    stand_ins: set[Key] = field(default_factory=set)
    """The targets of their links that have a `Missing` node."""
    one_transaction: bool = False
    """Whether all of it is known to be the work of the transaction that is reading."""


def find_suspects(
    tx: Transaction,
    records: dict[Key, Record],
    context: Context,
    named: Iterable[Key],
    lock: bool,
    others_wrote: Callable[[], bool],
) -> Suspects:
    """Read everything, then lock what differs, and `named` too, and read that again."""
    intact, handles = set(), set()
    for key, handle, digest in digest_all(tx):
        record = records.get(key or "")
        if record and record.handle == handle and record.digest == digest:
            intact.add(key)
        else:
            handles.add(handle)
    search = _Search(tx, Suspects(records), context, lock)
    search.examine((records.keys() - intact) | set(named), handles)
    if search.found.keys and others_wrote():
        search.widen()
    return search.found


class _Search:
    def __init__(self, tx: Transaction, found: Suspects, context: Context, lock: bool) -> None:
        self.tx, self.found, self.context, self.lock = tx, found, context, lock
        self.examined: set[Key] = set()

    def examine(self, keys: set[Key], handles: set[str]) -> None:
        found, records = self.found, self.found.records
        self.examined |= keys
        handles = handles | {records[key].handle for key in keys if key in records}
        nodes = read_nodes(self.tx, handles | set(locate(self.tx, keys).values()), self.lock)
        changed = keys & records.keys()
        for handle, node in nodes.items():
            key = node.key or ""
            if (record := records.get(key)) and record.handle == handle and record.digest == node.digest:
                changed.discard(key)
            else:
                found.nodes[handle] = node
                if record and key not in self.examined:
                    changed.add(key)
        found.keys |= changed
        for key in changed:
            if item := load_as(key, records[key].version):
                found.expected[key] = item, item.kind.project(item, self.context)
        found.stand_ins |= locate_stand_ins(self.tx, self._targets(changed) - records.keys()).keys()

    def widen(self) -> None:
        """Commits during the first read may have torn it, so that an edge is gone but its target seems not to be.

        Examine the suspects' targets, and whatever refers to a node that is gone, until nothing new turns up.
        """
        found, followed = self.found, set[Key]()
        versions = {key: record.version for key, record in found.records.items()}
        while True:
            targets = self._targets(found.keys)
            gone = {key for key in found.keys if not self._stands(key)}
            gone |= targets - found.records.keys() - found.stand_ins
            referrers = mentioning(versions, {split_key(key)[1] for key in gone - followed})
            followed |= gone
            more = ((targets & found.records.keys()) | set(referrers)) - self.examined
            if not more:
                return
            self.examine(more, set())

    def _stands(self, key: Key) -> bool:
        node = self.found.nodes.get(self.found.records[key].handle)
        return node is not None and node.key == key and kind_of(key).hallmark in node.shape.properties

    def _targets(self, keys: Iterable[Key]) -> set[Key]:
        shapes = (self.found.expected[key][1] for key in keys if key in self.found.expected)
        targets = {target for shape in shapes for link in shape.all_links() for target in link.targets()}
        return {target for target in targets if split_key(target)[0] in KINDS}
