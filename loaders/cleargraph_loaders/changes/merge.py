"""Three-way merging of an item's file: by field, and by element in lists."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any, Literal, NamedTuple

from cleargraph_loaders.kinds.catalogue import load
from cleargraph_loaders.kinds.item import Version
from cleargraph_loaders.meaning.values import is_number, same, to_json
from cleargraph_loaders.problems import Unloadable, pointer_to
from cleargraph_loaders.tree.parse import parse
from cleargraph_loaders.tree.render import render

Side = Literal["file", "graph"]
PLACE = "(path)"
"""Stands in for a pointer where the file's place is meant."""

_ABSENT: Any = object()
_Steps = tuple[str | int, ...]
# Objects in a list are the same element, edited, if they agree on these keys.
_IDENTIFYING = ("id", "predicate", "object", "at")


class Clash(NamedTuple):
    """One thing that both sides changed, differently. None is also what is absent."""

    pointer: str
    base: Any
    file: Any
    graph: Any


class Merged(NamedTuple):
    """Where the sides clash, the version holds the preferred one's value. It is None if it is no valid item."""

    version: Version | None
    clashes: list[Clash]


def merge(base: Version, file: Version, graph: Version, prefer: Side = "file") -> Merged:
    """Merge two valid versions of an item. The result keeps the file's layout."""
    merger = _Merger(prefer)
    documents = [parse(version.data)[0] for version in (base, file, graph)]
    document = merger.value((), *documents)
    path = merger.place(base, file, graph)
    if file.data == base.data and same(document, documents[2]):
        version = Version(path, graph.data)
    else:
        version = Version(path, render(document, file.data))
    try:
        load(version)
    except Unloadable:
        return Merged(None, merger.clashes or [Clash("", *documents)])
    return Merged(version, merger.clashes)


def differences(old: Version | None, new: Version | None) -> Iterator[tuple[str, Any, Any]]:
    """Each field or list element in which two valid versions differ: its pointer, and its two values."""
    if old and new and old.path != new.path:
        yield PLACE, old.path, new.path
    documents = [parse(version.data)[0] if version else {} for version in (old, new)]
    for steps, before, after in _differences((), *documents):
        yield pointer_to(steps), _shown(before), _shown(after)


def _differences(steps: _Steps, old: Any, new: Any) -> Iterator[tuple[_Steps, Any, Any]]:
    if same(old, new):
        return
    if _are(dict, steps, old, new):
        for key in old | new:
            yield from _differences((*steps, key), old.get(key, _ABSENT), new.get(key, _ABSENT))
    elif _are(list, steps, old, new):
        before, after = _slots(old, old), _slots(old, new)
        if before.keys() == after.keys() and all(same(before[slot], after[slot]) for slot in before):
            yield steps, old, new
        indexes = {slot: index for slots in (before, after) for index, slot in enumerate(slots)}
        for slot, index in indexes.items():
            yield from _differences((*steps, index), before.get(slot, _ABSENT), after.get(slot, _ABSENT))
    else:
        yield steps, old, new


class _Merger:
    def __init__(self, prefer: Side) -> None:
        self.prefer = prefer
        self.clashes: list[Clash] = []

    def place(self, base: Version, file: Version, graph: Version) -> str:
        if file.path == base.path or graph.path in (base.path, file.path):
            return graph.path if file.path == base.path else file.path
        # Both moved it. A move that only followed the parent's folder gives way to a change of parent.
        was, here, there = (version.path.split("/")[-2:] for version in (base, file, graph))
        if there in (was, here) or here == was:
            return graph.path if here in (was, there) else file.path
        return str(self._clash(PLACE, base.path, file.path, graph.path))

    def value(self, steps: _Steps, base: Any, file: Any, graph: Any) -> Any:
        if same(file, base):
            return graph
        if same(graph, base) or same(file, graph):
            return file
        if _ABSENT in (file, graph):
            return self._against_removal(steps, base, file, graph)
        if _are(dict, steps, file, graph):
            was = base if isinstance(base, dict) else {}
            return self._members(steps, was, file, graph, list(file | graph))
        if _are(list, steps, file, graph):
            return self._elements(steps, base if isinstance(base, list) else [], file, graph)
        return self._clash(pointer_to(steps), base, file, graph)

    def _against_removal(self, steps: _Steps, base: Any, file: Any, graph: Any) -> Any:
        """An edit beats a delete. But to remove a collection is only to remove what it held."""
        edited = graph if file is _ABSENT else file
        if len(steps) == 1 and (_are(list, steps, base, edited) or steps == ("properties",)):
            empty = type(edited)()
            sides = (empty, graph) if file is _ABSENT else (file, empty)
            return self.value(steps, base, *sides) or _ABSENT
        return edited

    def _members(
        self,
        steps: _Steps,
        base: dict[Any, Any],
        file: dict[Any, Any],
        graph: dict[Any, Any],
        order: list[Any],
    ) -> dict[Any, Any]:
        merged = {}
        for index, key in enumerate(order):
            step = key if isinstance(key, str) else index
            sides = (side.get(key, _ABSENT) for side in (base, file, graph))
            if (value := self.value((*steps, step), *sides)) is not _ABSENT:
                merged[key] = value
        return merged

    def _elements(self, steps: _Steps, base: list[Any], file: list[Any], graph: list[Any]) -> Any:
        was, here, there = (_slots(base, side) for side in (base, file, graph))
        # Numbers that were replaced in place are positions of a vector rather than members of a set.
        if any(map(is_number, base)) and any(side.keys() - was and was.keys() - side for side in (here, there)):
            return self._clash(pointer_to(steps), base, file, graph)
        reordered = [slot for slot in there if slot in was] != [slot for slot in was if slot in there]
        return list(self._members(steps, was, here, there, list(there | here if reordered else here | there)).values())

    def _clash(self, pointer: str, base: Any, file: Any, graph: Any) -> Any:
        self.clashes.append(Clash(pointer, _shown(base), _shown(file), _shown(graph)))
        return file if self.prefer == "file" else graph


def _are(container: type, steps: _Steps, *values: object) -> bool:
    """Whether values can be taken apart. An edge's value is one thing, however it is built."""
    whole = len(steps) > 2 and steps[-1] == "value"
    return not whole and all(isinstance(value, container) for value in values)


def _shown(value: Any) -> Any:
    return None if value is _ABSENT else value


def _slots(base: list[Any], side: list[Any]) -> dict[Hashable, Any]:
    """A side's elements, each under a name that is the same on every side for the same element."""
    free: dict[str, list[int]] = {}
    for index, element in enumerate(base):
        free.setdefault(_text(element), []).append(index)
    indexes = [found.pop(0) if (found := free.get(_text(element))) else None for element in side]
    left: dict[str, list[int]] = {}
    for index in sorted(index for found in free.values() for index in found):
        left.setdefault(_identity(base[index]), []).append(index)

    slots: dict[Hashable, Any] = {}
    for element, match in zip(side, indexes, strict=True):
        if match is None and (candidates := left.get(_identity(element))):
            match = max(candidates, key=lambda index: _agreement(base[index], element))
            candidates.remove(match)
        name, repeat = _text(element), 0
        while match is None and (name, repeat) in slots:
            repeat += 1
        slots[(name, repeat) if match is None else match] = element
    return slots


def _text(element: object) -> str:
    return to_json(element, sort_keys=True)


def _identity(element: object) -> str:
    return _text([element.get(key) for key in _IDENTIFYING] if isinstance(element, dict) else element)


def _agreement(old: Any, new: Any) -> int:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return 0
    return sum(same(value, new.get(key)) * (2 if key == "value" else 1) for key, value in old.items())
