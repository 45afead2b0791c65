"""Laying out a hierarchy as lines. An item's children are listed once, however many paths lead to it."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from cleargraph.find.results import Line

Instances = Mapping[str, tuple[int, Sequence[tuple[str, str | None]]]]
"""For a concept: how many entities it has, and the id and label of the first few."""


class Hierarchy:
    """Concepts along IS_A, or entities along PART_OF."""

    def __init__(self, kind: str, rows: Iterable[Sequence[Any]], root: str | None) -> None:
        """A row is an id, a label, and the parents, each with whether it is the folder."""
        self.kind = kind
        self._labels: dict[str, str | None] = {}
        self._parents: dict[str, list[str]] = {}
        self._children: dict[str, dict[str, bool]] = defaultdict(dict)
        for id, label, parents in sorted(rows, key=lambda row: row[0]):
            self._labels[id], self._parents[id] = label, sorted(parent for parent, _ in parents)
            for parent, primary in parents:
                self._children[parent][id] = bool(primary)
        self.homes: dict[str, str | None] = {}
        """For each item in view, the parent under which its children are listed."""
        tops = {id for id in self._labels if not self._parents[id]} | (self._children.keys() - self._labels.keys())
        self.roots = [root] if root else sorted(tops)
        self._settle(self.roots)
        for id in () if root else self._labels:
            if id not in self.homes:
                self.roots.append(self._cycle_above(id))
                self._settle(self.roots[-1:])

    def _settle(self, roots: Sequence[str]) -> None:
        """Follow folders before further parents, so that the tree looks like the files."""
        queue: deque[tuple[str, str | None]] = deque((root, None) for root in roots)
        while queue:
            id, parent = queue.popleft()
            if id not in self.homes:
                self.homes[id] = parent
                for child, primary in self._children.get(id, {}).items():
                    (queue.appendleft if primary else queue.append)((child, id))

    def _cycle_above(self, id: str) -> str:
        """No root leads to the item, so none leads to its parents, and going up must come round."""
        seen = set()
        while id not in seen:
            seen.add(id)
            id = self._parents[id][0]
        return id

    def lines(self, depth: int | None, limit: int, instances: Instances) -> Iterator[Line]:
        """Depth first, without recursion: a chain may be thousands long."""
        pending: list[Line | tuple[str, str | None, int]] = [(root, None, 0) for root in reversed(self.roots[:limit])]
        path: dict[str, None] = {}
        while pending:
            if isinstance(step := pending.pop(), Line):
                yield step
                continue
            id, parent, level = step
            while len(path) > level:
                path.popitem()
            mark, hidden = self._mark(id, parent, path), 0
            if mark in (None, "missing"):
                path[id] = None
                room = 0 if level == depth else limit
                children, (count, entities) = list(self._children.get(id, ())), instances.get(id, (0, ()))
                hidden = max(len(children) - room, 0) + max(count - room, 0)
                pending += [
                    Line(depth=level + 1, kind="entity", id=name, label=label, parent=id, mark=None, hidden=0)
                    for name, label in reversed(entities[:room])
                ]
                pending += [(child, id, level + 1) for child in reversed(children[:room])]
            label = self._labels.get(id)
            yield Line(depth=level, kind=self.kind, id=id, label=label, parent=parent, mark=mark, hidden=hidden)

    def _mark(
        self, id: str, parent: str | None, path: Mapping[str, None]
    ) -> Literal["missing", "cycle", "repeated"] | None:
        if id in path:
            return "cycle"
        if self.homes[id] != parent:
            return "repeated"
        return None if id in self._labels else "missing"
