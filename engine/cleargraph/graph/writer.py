"""Giving nodes the shapes that they should have, by writing only what differs."""

from collections.abc import Iterable, Mapping

from cleargraph.graph.about import link_subjects
from cleargraph.graph.connection import Overtaken, Transaction
from cleargraph.graph.nodes import LABELS, Node, locate, locate_stand_ins
from cleargraph_loaders.kinds.catalogue import kind_of
from cleargraph_loaders.kinds.item import Key, key_of, split_key
from cleargraph_loaders.kinds.shape import Link, Properties, Shape, lacking
from cleargraph_loaders.meaning.values import same

_EVIDENCE = "evidence"
_OTHER_TERM = {"concept": "relation", "relation": "concept"}
# A node that exists, by its handle, or one that is about to, by its place in the list of those to create.
_Place = str | int


def write_shapes(
    tx: Transaction, shapes: Mapping[Key, Shape | None], nodes: Mapping[Key, Node], everywhere: bool
) -> dict[Key, str]:
    """Write items, given the locked nodes of those that have one, and return their handles. None deletes.

    With `everywhere`, also tidy up after other clients' edits, wherever those were.
    """
    return _Writer(tx).write(shapes, nodes, everywhere)


class _Writer:
    def __init__(self, tx: Transaction) -> None:
        self.tx = tx
        self.places: dict[Key, _Place] = {}
        self.stand_ins: dict[Key, _Place] = {}
        self.new_nodes: list[tuple[str, Properties]] = []
        self.set_nodes: list[tuple[str, str, Properties, list[str]]] = []
        self.new_edges: list[tuple[_Place, str, Properties, _Place]] = []
        self.old_edges: list[str] = []
        self.loose: set[_Place] = set()
        """Stand-ins and evidence whose edges change."""

    def write(self, shapes: Mapping[Key, Shape | None], nodes: Mapping[Key, Node], everywhere: bool) -> dict[Key, str]:
        links = {key: self._unlink(nodes.get(key), shape.links if shape else []) for key, shape in shapes.items()}
        targets = {key for added in links.values() for link in Shape({}, added).all_links() for key in link.targets()}
        unknown = (targets | shapes.keys()) - nodes.keys()
        self.places |= locate(self.tx, [key for key in unknown if shapes.get(key, True)])
        self.stand_ins |= locate_stand_ins(self.tx, unknown - self.places.keys())
        self.places |= {key: node.handle for key, node in nodes.items() if shapes.get(key, True)}
        for key, shape in shapes.items():
            self._place(key, shape, nodes.get(key))
        for key, added in links.items():
            if added:
                self._link(self.places[key], added)

        created = self._run()
        handles = {key: _handle(self.places[key], created) for key, shape in shapes.items() if shape}
        loose = [_handle(place, created) for place in self.loose]
        # A fact may rely on a concept or a relation, so a stand-in of one kind can give way to the other.
        terms = [id for kind, id in map(split_key, self.stand_ins) if key_of(_OTHER_TERM.get(kind, ""), id) in handles]
        if everywhere or terms:
            loose += self.tx.value("sync/adopt_edges", ids=None if everywhere else terms)
        link_subjects(self.tx, shapes, nodes, handles, everywhere)
        if everywhere:
            self.tx.value("sync/sweep", handles=None)
        if loose:
            self.tx.value("sync/sweep", handles=list(set(loose)))
        return handles

    def _unlink(self, node: Node | None, wanted: list[Link]) -> list[Link]:
        """Note which of a node's edges must go, and return those that it lacks."""
        if not node:
            return wanted
        surplus = {id(link) for link in lacking(node.shape.links, wanted)}
        for link, (edge, target) in zip(node.shape.links, node.ends, strict=True):
            if id(link) in surplus:
                self.old_edges.append(edge)
                if link.id is not None:
                    self.loose.add(target)
        return lacking(wanted, node.shape.links)

    def _place(self, key: Key, shape: Shape | None, node: Node | None) -> None:
        label = kind_of(key).label
        if node and not shape:
            # Other items' edges to it stay, and dangle. Without any, it is swept away.
            self._set(node, "Missing", _stand_in(key))
            self.stand_ins.setdefault(key, node.handle)
            self.loose.add(node.handle)
        elif node and shape:
            self._set(node, label, shape.properties)
        elif shape and key in self.places:
            raise Overtaken
        elif shape and key in self.stand_ins:
            handle = self.places[key] = str(self.stand_ins.pop(key))
            self.set_nodes.append((handle, label, shape.properties, ["Missing"]))
        elif shape:
            self.places[key] = self._create(label, shape.properties)

    def _set(self, node: Node, label: str, properties: Properties) -> None:
        others = [name for name in node.labels if name in LABELS and name != label]
        if others or label not in node.labels or not same(node.shape.properties, properties):
            self.set_nodes.append((node.handle, label, properties, others))

    def _link(self, source: _Place, links: Iterable[Link]) -> None:
        for link in links:
            if link.part:
                target: _Place = self._create(link.label, link.part.properties)
                self._link(target, link.part.links)
            else:
                target = self._target(link.targets())
            self.new_edges.append((source, link.type, link.properties, target))

    def _target(self, keys: tuple[Key, ...]) -> _Place:
        if keys[0].startswith(_EVIDENCE):
            if keys[0] not in self.places:
                self.places[keys[0]] = self._create("Evidence", {"id": split_key(keys[0])[1]})
            self.loose.add(self.places[keys[0]])
        for known in (self.places, self.stand_ins):
            for key in keys:
                if key in known:
                    return known[key]
        place = self.stand_ins[keys[0]] = self._create("Missing", _stand_in(keys[0]))
        return place

    def _create(self, label: str, properties: Properties) -> int:
        self.new_nodes.append((label, properties))
        return len(self.new_nodes) - 1

    def _run(self) -> list[str]:
        """Send the writes. A count that falls short means that another client has deleted a node."""
        tx = self.tx
        if self.old_edges:
            self.loose.update(tx.value("sync/delete_edges", handles=self.old_edges))
        if self.set_nodes and tx.value("sync/set_nodes", nodes=self.set_nodes) < len(self.set_nodes):
            raise Overtaken
        if not self.new_nodes and not self.new_edges:
            return []
        # Ends are numbered: the new nodes first, then those that exist.
        existing: dict[_Place, int] = {}

        def number(end: _Place) -> int:
            return end if isinstance(end, int) else existing.setdefault(end, len(self.new_nodes) + len(existing))

        edges = [(number(source), type, given, number(target)) for source, type, given, target in self.new_edges]
        created: list[str] | None = tx.value("sync/create", nodes=self.new_nodes, edges=edges, handles=list(existing))
        if created is None:
            raise Overtaken
        return created


def _stand_in(key: Key) -> Properties:
    kind, id = split_key(key)
    return {"id": id, "kind": kind}


def _handle(place: _Place, created: list[str]) -> str:
    return created[place] if isinstance(place, int) else place
