"""Where each value stands in the text of valid JSON."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from cleargraph_loaders.problems import steps_of

_GAP = re.compile(r"[\s,:\ufeff]*")
_DECODER = json.JSONDecoder()


class Member(NamedTuple):
    """One entry of an object or array, with offsets into the text."""

    key: str | int
    value: Any
    start: int
    """Where the key begins; in an array, the value."""
    value_start: int
    end: int


def skip_gap(text: str, offset: int = 0) -> int:
    """The offset of the next key, value or closing bracket."""
    gap = _GAP.match(text, offset)
    return gap.end() if gap else offset


def members(text: str, start: int) -> Iterator[Member]:
    """The entries of the object or array that opens at `start`. A scalar has none."""
    if text[start] not in "{[":
        return
    offset, index = skip_gap(text, start + 1), 0
    while text[offset] not in "}]":
        key: str | int = index
        value_start = offset
        if text[start] == "{":
            key, key_end = _DECODER.raw_decode(text, offset)
            value_start = skip_gap(text, key_end)
        value, end = _DECODER.raw_decode(text, value_start)
        yield Member(key, value, offset, value_start, end)
        offset, index = skip_gap(text, end), index + 1


def repeated_keys(text: str, start: int = 0) -> Iterator[list[str | int]]:
    """The path to each key that its object has more than once."""
    seen = set()
    for member in members(text, skip_gap(text, start)):
        if member.key in seen:
            yield [member.key]
        seen.add(member.key)
        for steps in repeated_keys(text, member.value_start):
            yield [member.key, *steps]


def line_at(text: str, offset: int) -> int:
    """The number of the line that holds an offset, from 1."""
    return text.count("\n", 0, offset) + 1


class Positions:
    """Finds the places of JSON pointers in one text, reading each container once."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._containers: dict[int, dict[str, Member]] = {}
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def find(self, pointer: str) -> tuple[int, int]:
        """Line and column, from 1. A pointer to what is absent gives the nearest container's place."""
        place = container = skip_gap(self.text)
        for step in steps_of(pointer):
            if container not in self._containers:
                self._containers[container] = {str(m.key): m for m in members(self.text, container)}
            member = self._containers[container].get(step)
            if member is None:
                break
            place, container = member.start, member.value_start
        line = bisect_right(self._line_starts, place)
        return line, place - self._line_starts[line - 1] + 1
