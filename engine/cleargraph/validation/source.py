"""A file's text, and the places in it that rules point at."""

from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

from cleargraph_loaders.meaning.values import as_list, is_number, trim
from cleargraph_loaders.problems import Unloadable, pointer_to
from cleargraph_loaders.tree.parse import parse
from cleargraph_loaders.tree.positions import Positions

EXCERPT = 120
_Leaves = dict[tuple[str, ...], Any]


class Place(NamedTuple):
    """Lines and columns count from 1."""

    line: int | None = None
    column: int | None = None
    excerpt: tuple[str, int] | None = None


class Source:
    """One file. Its data is None if it could not be read."""

    def __init__(self, path: str, data: bytes | None, on_disk: bool = True) -> None:
        self.path, self.data, self.on_disk = path, data, on_disk
        self._indexes: dict[tuple[int, tuple[tuple[str, ...], ...]], dict[str, list[int]]] = {}
        self._taken: Counter[tuple[object, int, str]] = Counter()

    @cached_property
    def document(self) -> Any:
        """None unless it is a JSON object."""
        try:
            return parse(self.data or b"")[0]
        except Unloadable:
            return None

    def resolve(self, pointer: str | list[Any], asker: object = None) -> str:
        """The JSON pointer for a rule's steps. It ends at a list that has no element such as a step describes.

        Of equal elements the last is taken, and the one before it when the same `asker` comes again.
        """
        if isinstance(pointer, str):
            return pointer
        steps: list[str | int] = []
        value = self.document
        for step in pointer:
            if isinstance(step, dict | list):
                wanted = _leaves(step if isinstance(step, dict) else next(iter(step), None))
                step = self._choose(value, wanted, asker) if as_list(value) else None
            if not isinstance(step, str | int):
                break
            steps.append(step)
            if isinstance(value, list):
                value = value[step] if isinstance(step, int) and 0 <= step < len(value) else None
            else:
                value = _at(value, (str(step),))
        return pointer_to(steps)

    def place(self, pointer: str, line: int | None = None) -> Place:
        """Where a pointer leads, or the given line."""
        if not self.on_disk or self.data is None:
            return Place()
        column = None
        if line is None:
            line, column = self._positions.find(pointer) if self.document is not None else (1, None)
        text = self._lines[line - 1] if line <= len(self._lines) else ""
        offset = column - 1 if column else 0
        start = max(offset - EXCERPT // 4, 0) if len(text) > EXCERPT else 0
        excerpt = text[start : start + EXCERPT].rstrip()
        return Place(line, column, (excerpt, offset - start) if excerpt else None)

    @cached_property
    def _positions(self) -> Positions:
        return Positions((self.data or b"").decode("utf-8-sig", errors="replace"))

    @cached_property
    def _lines(self) -> list[str]:
        return self._positions.text.split("\n")

    def _choose(self, elements: list[Any], wanted: _Leaves, asker: object) -> int | None:
        """Match on every key, or failing that on fewer: the graph has defaults that the file lacks."""
        keys = tuple(sorted(wanted, key=lambda key: (key != ("predicate",), key not in (("object",), ("value",)), key)))
        for size in range(len(keys), 0, -1):
            signature = _signature([wanted[key] for key in keys[:size]])
            if matches := self._index(elements, keys[:size]).get(signature):
                turn = self._taken[asker, id(elements), signature]
                self._taken[asker, id(elements), signature] += 1
                return matches[-1 - turn % len(matches)]
        return None

    def _index(self, elements: list[Any], keys: tuple[tuple[str, ...], ...]) -> dict[str, list[int]]:
        """Built once, since one list may have thousands of findings."""
        if (id(elements), keys) not in self._indexes:
            index = self._indexes[id(elements), keys] = {}
            for position, element in enumerate(elements):
                index.setdefault(_signature([_at(element, key) for key in keys]), []).append(position)
        return self._indexes[id(elements), keys]


def _leaves(value: object, path: tuple[str, ...] = ()) -> _Leaves:
    if not isinstance(value, dict):
        return {path: value}
    return {key: leaf for name, inner in value.items() for key, leaf in _leaves(inner, (*path, name)).items()}


def _at(value: Any, path: tuple[str, ...]) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _signature(values: list[Any]) -> str:
    """Equal for values that the graph does not tell apart."""
    return ascii([_comparable(value) for value in values])


def _comparable(value: Any) -> Any:
    if isinstance(value, str):
        return trim(value) or None
    if is_number(value):
        return None if abs(value) >= 2**63 and isinstance(value, int) else float(value)
    return None if isinstance(value, dict) else value
