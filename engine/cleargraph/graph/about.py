"""ABOUT edges, which are derived: from knowledge to the items that its `about` names exactly."""

from collections.abc import Mapping

from cleargraph.graph.connection import Transaction
from cleargraph.graph.nodes import Node, locate
from cleargraph_loaders.kinds.catalogue import KINDS, kind_of
from cleargraph_loaders.kinds.item import Key, key_of
from cleargraph_loaders.kinds.shape import Shape
from cleargraph_loaders.meaning.values import as_list
from cleargraph_loaders.tree.names import LONGEST_ID

_MANY = 2000
_SUBJECT_KINDS = [kind.name for kind in KINDS.values() if "ABOUT" not in kind.links]


def link_subjects(
    tx: Transaction,
    shapes: Mapping[Key, Shape | None],
    nodes: Mapping[Key, Node],
    handles: Mapping[Key, str],
    everywhere: bool,
) -> None:
    """Bring the edges up to date, now that some nodes have new shapes."""
    names: set[str] = set()
    knowledge = []
    everywhere = everywhere or len(shapes) > _MANY
    for key, shape in () if everywhere else shapes.items():
        node = nodes.get(key)
        if kind_of(key).name in _SUBJECT_KINDS:
            names |= _names(shape) ^ _names(node.shape if node else None)
        elif handle := node.handle if node else handles.get(key):
            knowledge.append(handle)
    if not (everywhere or names or knowledge):
        return

    subjects = tx.value("sync/subjects", names=None if everywhere else dict.fromkeys(names, True), handles=knowledge)
    targets = _targets(tx, {name for _, about, _ in subjects for name in about})
    surplus: list[str] = []
    ends: dict[str, int] = {}
    edges = []
    for source, about, present in subjects:
        wanted = {target: name for name in reversed(about) for target in targets[name]}
        for name, target, edge in present:
            if wanted.get(target) == name:
                del wanted[target]
            else:
                surplus.append(edge)
        edges += [
            (ends.setdefault(source, len(ends)), "ABOUT", {"name": name}, ends.setdefault(target, len(ends)))
            for target, name in wanted.items()
        ]
    if surplus:
        tx.value("sync/delete_edges", handles=surplus)
    if edges:
        tx.value("sync/create", nodes=[], edges=edges, handles=list(ends))


def _names(shape: Shape | None) -> set[str]:
    properties = shape.properties if shape else {}
    names = [properties.get("id"), properties.get("label"), *as_list(properties.get("aliases"))]
    return {name for name in names if isinstance(name, str)}


def _targets(tx: Transaction, names: set[str]) -> dict[str, list[str]]:
    """The handles for each name: of the items with that id, or else of those with that label or alias."""
    keys = {key_of(kind, name): name for name in names if len(name) <= LONGEST_ID for kind in _SUBJECT_KINDS}
    targets: dict[str, list[str]] = {name: [] for name in names}
    for key, handle in locate(tx, keys).items():
        targets[keys[key]].append(handle)
    if unmatched := {name: True for name, found in targets.items() if not found}:
        for name, handle in tx.value("sync/named", names=unmatched):
            targets[name].append(handle)
    return targets
