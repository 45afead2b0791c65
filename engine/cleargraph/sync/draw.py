"""From new versions to nodes and records: the changed items, and those whose shapes depend on them."""

from collections.abc import Iterable, Iterator, Mapping

from cleargraph.graph.books import Books
from cleargraph.graph.connection import Overtaken, Transaction
from cleargraph.graph.nodes import Node, read_nodes
from cleargraph.graph.records import Record, Records
from cleargraph.graph.writer import write_shapes
from cleargraph.sync.absorb import Absorbed
from cleargraph_loaders.kinds.catalogue import KINDS, context_of, kind_of, load_as
from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.item import Item, Key, Version, key_of
from cleargraph_loaders.kinds.shape import Shape, carried, digest
from cleargraph_loaders.meaning.units import Units

_RENAMES = 5


class Edited(Overtaken):
    """Nodes that were about to be written turn out to have been edited."""

    def __init__(self, keys: Iterable[Key]) -> None:
        self.keys = set(keys)


class Drawing:
    """For one transaction."""

    def __init__(self, tx: Transaction, books: Books, files: Mapping[Key, Item | None], units: Units) -> None:
        self._tx, self._books, self._files, self._units = tx, books, files, units
        self._shapers: dict[Key, Item] | None = None

    def recorded_context(self) -> Context:
        """The context under which the nodes got their shapes."""
        if self._shapers is None:
            self._shapers = self._items(_shaping_versions(self._books.records))
        if not self._books.head.pages:
            # Nodes that have outlived their records were most likely drawn from these same files.
            return context_of((item for item in self._files.values() if item and item.kind.shapes_others), self._units)
        return context_of(self._shapers.values(), self._units)

    def draw(
        self,
        versions: Mapping[Key, Version | None],
        absorbed: Absorbed,
        renamed: Mapping[Key, Key],
        revision: int,
        everywhere: bool,
    ) -> None:
        """Write the nodes, leaving held edits in place, and put the records."""
        context, dependents = self._new_context(versions)
        keys = versions.keys() | absorbed.nodes.keys() | dependents
        records = self._books.records.get(keys)
        wanted = {key: records[key].version for key in keys & records.keys()} | dict(versions)
        items = self._items({key: version for key, version in wanted.items() if version})
        exact = {key: item.kind.project(item, context) for key, item in items.items()}
        # A record that is no valid item has no shape to give.
        keys = {key for key in keys if key in exact or not wanted.get(key)} - absorbed.held.keys()
        shapes, nodes = {key: exact.get(key) for key in sorted(keys)}, self._nodes(keys, records, absorbed)
        for key, node, shape in self._held(absorbed.held.keys() & exact.keys() & records.keys(), records, exact):
            nodes[key], shapes[key], absorbed.held[key].digest = node, shape, digest(shape.properties, shape.links)
        for old_key, new_key in renamed.items():
            if old_key in nodes and not shapes[old_key] and shapes.get(new_key) and new_key not in nodes:
                nodes[new_key], everywhere = nodes.pop(old_key), True
        handles = write_shapes(self._tx, shapes, nodes, everywhere)

        former = {key: record.former for key, record in records.items()}
        former |= {new: (old, *former.get(old, ()))[:_RENAMES] for old, new in {**renamed, **absorbed.renamed}.items()}
        updated: dict[Key, Record | None] = {}
        for key, version in wanted.items():
            old, drawn = records.get(key), exact.get(key)
            handle = handles.get(key) or (old and old.handle)
            made_at = old.revision if old and key not in versions else revision
            expected = digest(drawn.properties, drawn.links) if drawn else b""
            updated[key] = (
                Record(version, made_at, handle, expected, former.get(key, ())) if version and handle else None
            )
        self._books.records.put({key: record for key, record in updated.items() if record != records.get(key)})

    def _held(
        self, keys: set[Key], records: Mapping[Key, Record], exact: Mapping[Key, Shape]
    ) -> Iterator[tuple[Key, Node, Shape]]:
        """A node with a held edit still has to follow a rename or a new unit, or that would read as an edit later."""
        if not keys:
            return
        found = read_nodes(self._tx, [records[key].handle for key in keys], lock=True)
        older = self.recorded_context()
        for key, item in self._items({key: records[key].version for key in keys}).items():
            node = found.get(records[key].handle)
            if node and node.key == key and not node.has_two_labels:
                yield key, node, carried(node.shape, item.kind.project(item, older), exact[key])

    def _new_context(self, versions: Mapping[Key, Version | None]) -> tuple[Context, set[Key]]:
        older = self.recorded_context()
        changed = {key: version for key, version in versions.items() if kind_of(key).shapes_others}
        if not changed and self._books.head.pages:
            return older, set()
        shapers = {key: item for key, item in (self._shapers or {}).items() if key not in changed}
        shapers |= self._items({key: version for key, version in changed.items() if version})
        context = context_of(shapers.values(), self._units)
        dependents = {key_of("fact", id) for id in context.facts_changed(older)}
        if predicates := context.predicates_changed(older):
            users = self._tx.value("sync/users_of_values", predicates=predicates)
            dependents |= {key_of("entity", str(id)) for id in users}
        return context, dependents

    def _nodes(self, keys: set[Key], records: Mapping[Key, Record], absorbed: Absorbed) -> dict[Key, Node]:
        """Lock the nodes that are to be written, and make sure that this overwrites nobody's edit."""
        unread = {key: records[key] for key in (keys & records.keys()) - absorbed.nodes.keys()}
        # The node of a renamed item has been read under its new key, and that of a deleted one is gone.
        unread = {key: record for key, record in unread.items() if absorbed.versions.get(key, record)}
        found = read_nodes(self._tx, [record.handle for record in unread.values()], lock=True)
        nodes = {
            key: node
            for key, record in unread.items()
            if (node := found.get(record.handle)) and node.key == key and node.digest == record.digest
        }
        if len(nodes) < len(unread):
            raise Edited(unread.keys() - nodes.keys())
        return nodes | {key: node for key, node in absorbed.nodes.items() if node}

    def _items(self, versions: Mapping[Key, Version]) -> dict[Key, Item]:
        items = {}
        for key, version in versions.items():
            parsed = self._files.get(key)
            if item := parsed if parsed and parsed.version == version else load_as(key, version):
                items[key] = item
        return items


def _shaping_versions(records: Records) -> dict[Key, Version]:
    prefixes = [key_of(kind.name, "") for kind in KINDS.values() if kind.shapes_others]
    return {key: record.version for prefix in prefixes for key, record in records.starting_with(prefix).items()}
