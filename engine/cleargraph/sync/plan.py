"""The planner: from three versions of each item to what has to travel. It does no I/O."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cleargraph.graph.log import Change
from cleargraph_loaders.changes.merge import PLACE, Clash, Side, differences, merge
from cleargraph_loaders.kinds.catalogue import kind_of
from cleargraph_loaders.kinds.item import Key, Version


class Sides(NamedTuple):
    """One item. None is an item that is absent there."""

    base: Version | None
    file: Version | None
    graph: Version | None
    deleted_once: bool = False
    """Whether it was deleted here, under a base that has since been lost."""


class Conflict(NamedTuple):
    """Both sides changed the same thing. Without a base to merge against, there are no clashes to name."""

    sides: Sides
    clashes: list[Clash]


@dataclass
class Plan:
    """Each item is in `bases` or in `conflicts`."""

    to_graph: dict[Key, Change] = field(default_factory=dict)
    to_files: dict[Key, Change] = field(default_factory=dict)
    bases: dict[Key, Version | None] = field(default_factory=dict)
    """The base once the graph has committed. It is the file as scanned, until `to_files` is written too."""
    conflicts: dict[Key, Conflict] = field(default_factory=dict)

    def withdraw(self, key: Key) -> None:
        """Leave an item as it is, everywhere."""
        for part in (self.to_graph, self.to_files, self.bases, self.conflicts):
            part.pop(key, None)


def plan(items: Mapping[Key, Sides], take: Mapping[Key, Side]) -> Plan:
    """Decide every item. `take` names the side that a person has chosen for some of them."""
    result = Plan()
    for key, sides in items.items():
        outcome = _chosen(sides, take[key]) if key in take else _reconcile(key, sides)
        if isinstance(outcome, Conflict):
            result.conflicts[key] = outcome
            continue
        result.bases[key] = sides.file
        if outcome != sides.graph:
            result.to_graph[key] = Change(key, sides.graph, outcome)
        if outcome != sides.file:
            result.to_files[key] = Change(key, sides.file, outcome)
    return result


def _reconcile(key: Key, sides: Sides) -> Version | Conflict | None:
    """The version that both sides should have."""
    base, file, graph, deleted_once = sides
    if deleted_once and graph and not file:
        return Conflict(sides, [])
    if file in (base, graph):
        return graph
    if graph == base:
        return file
    if not file or not graph:
        return file or graph  # An edit beats a delete.
    if not base:
        return file if _mean_the_same(key, file, graph) else Conflict(sides, [])
    version, clashes = merge(base, file, graph)
    return Conflict(sides, clashes) if clashes else version


def _chosen(sides: Sides, side: Side) -> Version | None:
    """The chosen side wins where the two clash. Changes that do not clash are still merged."""
    base, file, graph, _ = sides
    both_changed = base and file and graph and base not in (file, graph)
    merged = merge(base, file, graph, side).version if base and file and graph and both_changed else None
    return merged or (file if side == "file" else graph)


def _mean_the_same(key: Key, file: Version, graph: Version) -> bool:
    kind = kind_of(key)
    return kind.parent_in(file.path) == kind.parent_in(graph.path) and all(
        pointer == PLACE for pointer, _, _ in differences(file, graph)
    )
