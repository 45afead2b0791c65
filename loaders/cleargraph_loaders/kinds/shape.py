"""An item's part of the graph, as plain data."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from cleargraph_loaders.kinds.item import Key, key_of
from cleargraph_loaders.meaning.values import LONE_SURROGATE

Properties = dict[str, Any]

TERM = "Term"
"""The label of a link's target that may be a concept or a relation. No node has it."""


class Shape(msgspec.Struct, array_like=True, gc=False):
    """A node and the edges that leave it."""

    properties: Properties
    links: list[Link]

    def all_links(self) -> Iterator[Link]:
        """The node's links and those of its parts."""
        for link in self.links:
            yield link
            if link.part:
                yield from link.part.all_links()


class Link(msgspec.Struct, array_like=True, gc=False):
    """An edge: to the node with this label and id, or to a part that belongs to this edge alone."""

    type: str
    label: str
    id: str | None
    properties: Properties = {}
    part: Shape | None = None

    def targets(self) -> tuple[Key, ...]:
        """The keys that the target may have, the likeliest first. A part has none."""
        if self.id is None:
            return ()
        if self.label == TERM:
            return key_of("Concept", self.id), key_of("Relation", self.id)
        return (key_of(self.label, self.id),)


# What JSON cannot hold, such as a date, only has to differ from what it can.
_encode = msgspec.json.Encoder(order="sorted", enc_hook=lambda value: {"": repr(value)}).encode


def signature(link: Link | Sequence[Any]) -> bytes:
    """Equal for equal links. A link may also be given as the list of its fields."""
    return _encode(link)


def digest(properties: Properties, links: Iterable[Link | Sequence[Any]]) -> bytes:
    """Equal for equal shapes, whatever the order of their links."""
    text = _encode(properties) + b"".join(sorted(map(_encode, links)))
    return hashlib.blake2b(text, digest_size=12).digest()


def lacking(links: Iterable[Link], others: Iterable[Link]) -> list[Link]:
    """Those of `links` that have no equal of their own among `others`."""
    available = Counter(map(signature, others))
    left = []
    for link in links:
        text = signature(link)
        if available[text]:
            available[text] -= 1
        else:
            left.append(link)
    return left


def carried(shape: Shape, old: Shape, new: Shape) -> Shape:
    """A shape that has strayed from `old`, with the changes from `old` to `new` wherever it has not."""
    names = [name for name in old.properties | new.properties if shape.properties.get(name) == old.properties.get(name)]
    properties = {name: value for name, value in shape.properties.items() if name not in names}
    properties |= {name: new.properties[name] for name in names if name in new.properties}
    kept = lacking(shape.links, lacking(old.links, new.links))
    return Shape(properties, kept + lacking(lacking(new.links, old.links), kept)[: len(shape.links) - len(kept)])


def well_formed(value: Any) -> Any:
    """A copy without lone surrogates, which JSON can escape but neither pydantic nor the graph can hold."""
    match value:
        case str():
            return LONE_SURROGATE.sub("\ufffd", value)
        case list():
            return [well_formed(element) for element in value]
        case dict():
            return {well_formed(key): well_formed(element) for key, element in value.items()}
        case Shape() | Link():
            return type(value)(*(well_formed(getattr(value, name)) for name in value.__struct_fields__))
    return value
