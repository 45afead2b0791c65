"""Turning edits made in Cypher into new versions of files. No I/O."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from cleargraph.graph.head import HeldEdit
from cleargraph.graph.hints import explain
from cleargraph.graph.nodes import Node
from cleargraph.sync.identify import identify
from cleargraph.sync.suspects import Suspects
from cleargraph_loaders.changes.rearrange import rearrange
from cleargraph_loaders.kinds.catalogue import KINDS, kind_of, load
from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.item import Item, Key, Version, key_of, split_key
from cleargraph_loaders.kinds.kind import Draft
from cleargraph_loaders.kinds.models import Fault
from cleargraph_loaders.kinds.properties import NoFileCanHold
from cleargraph_loaders.kinds.shape import Link, Shape
from cleargraph_loaders.meaning.values import same
from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Unloadable
from cleargraph_loaders.tree.render import render


@dataclass
class Absorbed:
    """What the graph's edits come to."""

    versions: dict[Key, Version | None] = field(default_factory=dict)
    """The records that change."""
    nodes: dict[Key, Node | None] = field(default_factory=dict)
    """The nodes to be given their exact shapes again: with defaults, derived values and dangling edges."""
    held: dict[Key, HeldEdit] = field(default_factory=dict)
    renamed: dict[Key, Key] = field(default_factory=dict)
    discarded: list[Node] = field(default_factory=list)


def absorb(
    suspects: Suspects,
    context: Context,
    files: Mapping[Key, Item | None],
    held: Mapping[Key, HeldEdit],
    discard: Collection[Key],
) -> Absorbed:
    """Absorb every edit, or hold it; a held one in `discard` is undone.

    A node without a record is read against this workspace's new file of that key, if there is one.
    """
    return _Absorber(suspects, context, files, held).absorb(discard)


class _Absorber:
    def __init__(
        self,
        suspects: Suspects,
        context: Context,
        files: Mapping[Key, Item | None],
        held: Mapping[Key, HeldEdit],
    ) -> None:
        self.suspects, self.context, self.files, self.held_before = suspects, context, files, held
        self.who = identify(suspects)
        self.old_ids = {key_of(split_key(key)[0], id): split_key(key)[1] for key, id in self.who.renamed.items()}
        self.result = Absorbed()
        self.parents: dict[Key, str | None] = {}

    def absorb(self, discard: Collection[Key]) -> Absorbed:
        result, who = self.result, self.who
        for key in sorted(who.nodes.keys() | who.deleted):
            node, excused = who.nodes.get(key), list[Key]()
            try:
                self._absorb(key, node, excused)
            except NoFileCanHold as error:
                who.renamed.pop(key, None)
                if key not in discard:
                    result.held[key] = HeldEdit.because(explain(key, error), node.digest if node else b"", excused)
                    continue
                result.discarded += [node] if node else []
            result.nodes[key] = node
        if self.parents or who.renamed:
            recorded = {key: record.version for key, record in self.suspects.records.items()}
            versions = {key: version for key, version in (recorded | result.versions).items() if version}
            result.versions |= rearrange(versions, self.parents, who.renamed)
            for key, id in who.renamed.items():
                new = result.renamed[key] = key_of(split_key(key)[0], id)
                result.nodes[new] = result.nodes.pop(key)
        return result

    def _absorb(self, key: Key, node: Node | None, excused: list[Key]) -> None:
        kind, id = kind_of(key), split_key(key)[1]
        if key in self.who.broken:
            raise NoFileCanHold(self.who.broken[key])
        if node is None:
            if not kind.editable:
                raise NoFileCanHold(Message("{label} nodes cannot be deleted in Cypher.", label=kind.label))
            self.result.versions[key] = None
            return

        item, before = self._expected(key)
        if not item and not kind.editable:
            raise NoFileCanHold(Message("{label} nodes cannot be created in Cypher.", label=kind.label))
        after = self._in_old_ids(key, node, before)
        before = self._excuse(key, before, after, excused)
        old = Draft(item.document, item.parent) if item else Draft({"id": id}, None)
        self._accept(key, item, old, kind.from_graph(old, before, after, self.context))

    def _expected(self, key: Key) -> tuple[Item | None, Shape]:
        if key in self.suspects.expected:
            return self.suspects.expected[key]
        item = self.files.get(key)
        return item, item.kind.project(item, self.context) if item else Shape({}, [])

    def _in_old_ids(self, key: Key, node: Node, before: Shape) -> Shape:
        """The node as it would be without the renames, which are carried into the files afterwards."""
        known = {target for link in before.all_links() for target in link.targets()} if self.old_ids else set()

        def undo(link: Link) -> Link:
            ids = (self.old_ids[t] for t in link.targets() if t in self.old_ids and t not in known)
            return Link(link.type, link.label, next(ids, link.id), link.properties, link.part)

        # A stand-in that was given a label still says what it stood in for.
        stood_in = ("kind", split_key(key)[0])
        properties = dict(pair for pair in node.shape.properties.items() if pair != stood_in)
        return _mapped(Shape(properties, node.shape.links), undo)

    def _excuse(self, key: Key, before: Shape, after: Shape, excused: list[Key]) -> Shape:
        """The expected shape, less the edges that vanished with their targets. Those are no edit."""
        present = {(link.type, link.targets()) for link in after.all_links()}
        earlier = self.held_before[key].excused if key in self.held_before else []
        who, records, stand_ins = self.who, self.suspects.records, self.suspects.stand_ins

        def keep(link: Link) -> Link | None:
            targets = [target for target in link.targets() if split_key(target)[0] in KINDS]
            if not targets or (link.type, link.targets()) in present:
                return link
            if any(target in who.broken and target in records for target in targets):
                raise NoFileCanHold(Message("It refers to {id}, whose edit is held.", id=link.id))
            if any(t in who.deleted or t in who.replaced or t in earlier for t in targets) or not any(
                t in records or t in stand_ins for t in targets
            ):
                excused.append(targets[0])
                return None
            return link

        return _mapped(before, keep)

    def _accept(self, key: Key, item: Item | None, old: Draft, draft: Draft) -> None:
        kind, id = kind_of(key), split_key(key)[1]
        version = item.version if item else None
        if not version or not same(old.document, draft.document):
            path = version.path if version else f"{kind.folder}/{id}.json"
            version = Version(path, render(draft.document, version.data if version else None))
        try:
            load(version)
            if draft.parent not in (None, old.parent):
                kind.check_id(str(draft.parent))
        except Unloadable as error:
            raise NoFileCanHold(error.problems[0].message) from error
        except Fault as fault:
            raise NoFileCanHold(Message("Its parent: {cause}.", cause=fault.message)) from fault
        if draft.parent != old.parent:
            self.parents[key] = draft.parent
        record = self.suspects.records.get(key)
        if not record or record.version != version:
            self.result.versions[key] = version


def _mapped(shape: Shape, change: Callable[[Link], Link | None]) -> Shape:
    """A shape with each link changed or left out, its parts' links too."""
    links = []
    for link in shape.links:
        if link.part:
            links.append(Link(link.type, link.label, link.id, link.properties, _mapped(link.part, change)))
        elif changed := change(link):
            links.append(changed)
    return Shape(shape.properties, links)
