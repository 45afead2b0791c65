"""From a JSON object to a file's bytes, disturbing the old text as little as possible."""

import re
from typing import Any

from cleargraph_loaders.meaning.values import Document, same, to_json
from cleargraph_loaders.tree.positions import Member, members, skip_gap

_INDENT = re.compile(r"\n([ \t]*)\S")


def render(document: Document, old: bytes | None = None) -> bytes:
    """A file that holds the document. Whatever is unchanged in `old` keeps its exact text."""
    if old is None:
        return (to_json(document, indent=2) + "\n").encode()
    text = old.decode()
    start, end = skip_gap(text), len(text.rstrip())
    return (text[:start] + _Rewriter(text).container(start, end, document) + text[end:]).encode()


class _Rewriter:
    def __init__(self, text: str) -> None:
        self.text = text
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.step = indent[1] if (indent := _INDENT.search(text)) else "  "

    def container(self, start: int, end: int, new: Document | list[Any]) -> str:
        """Rewrite an object or array, keeping its brackets, separators and the order of its keys."""
        text = self.text
        old = list(members(text, start))
        if not old or not new:
            return self._fresh(new, "\n" if start == skip_gap(text) else self._lead_of(start))
        lead, trail = text[start + 1 : old[0].start], text[old[-1].end : end - 1]
        comma = text[old[0].end : old[1].start] if len(old) > 1 else "," + (lead or " ")
        entries = self._object(old, new, lead) if isinstance(new, dict) else self._array(old, new, lead)
        return text[start] + lead + comma.join(entries) + trail + text[end - 1]

    def _object(self, old: list[Member], new: Document, lead: str) -> list[str]:
        last = {member.key: member for member in old}
        head = self.text[old[0].start : old[0].value_start]
        colon = head[head.rindex('"') + 1 :]
        kept = [
            self._member(member, new[str(member.key)] if last[member.key] is member else member.value, lead)
            for member in old
            if member.key in new
        ]
        return kept + [to_json(key) + colon + self._fresh(new[key], lead) for key in new if key not in last]

    def _array(self, old: list[Member], new: list[Any], lead: str) -> list[str]:
        unused: dict[str, list[Member]] = {}
        for member in old:
            unused.setdefault(repr(member.value), []).append(member)
        matches = [found.pop(0) if (found := unused.get(repr(value))) else None for value in new]
        # An element that is left over most likely became the one that took its place.
        edited = iter(sorted((m for left in unused.values() for m in left), key=lambda m: m.start))
        return [
            self._member(source, value, lead) if (source := match or next(edited, None)) else self._fresh(value, lead)
            for match, value in zip(matches, new, strict=True)
        ]

    def _member(self, old: Member, new: object, lead: str) -> str:
        if same(old.value, new):
            return self.text[old.start : old.end]
        key = self.text[old.start : old.value_start]
        if isinstance(new, dict | list) and type(new) is type(old.value):
            return key + self.container(old.value_start, old.end, new)
        return key + self._fresh(new, lead)

    def _lead_of(self, offset: int) -> str:
        """The line break and indentation of the line that holds an offset."""
        indent = _INDENT.match(self.text, max(self.text.rfind("\n", 0, offset), 0))
        return "\n" + indent[1] if indent else ""

    def _fresh(self, value: object, lead: str) -> str:
        """A new value: on one line if its neighbours share a line, else indented as they are."""
        if "\n" not in lead:
            return to_json(value)
        return to_json(value, indent=self.step).replace("\n", self.newline + lead.rpartition("\n")[2])
