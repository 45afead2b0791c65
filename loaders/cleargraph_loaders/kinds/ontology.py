"""What concepts, relations and entities share: a name from the file, plain fields and free properties."""

from __future__ import annotations

import copy
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.item import Item
from cleargraph_loaders.kinds.kind import Draft, Kind
from cleargraph_loaders.kinds.models import Fault, check_slug, shown
from cleargraph_loaders.kinds.properties import (
    JSON_SUFFIX,
    NoFileCanHold,
    changes,
    decoded,
    is_property_name,
    stored,
)
from cleargraph_loaders.kinds.shape import Link, Properties, Shape, lacking
from cleargraph_loaders.meaning.values import Document, as_object, trim
from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Problem, pointer_to

_LAST_KEYS = ("note", "iri", "properties")
_STRUCTURE = frozenset({"type", "parent", "domain", "range", "also_is_a", "relations", "properties", "_lock"})


class MeantAnEdge(NoFileCanHold):
    """A property was set where the graph holds an edge."""

    def __init__(self, name: str, value: object, type: str, label: str | None, replaces: bool) -> None:
        super().__init__(Message("The property {name} stands for an edge of type {type}.", name=name, type=type))
        self.name, self.value, self.type = name, value, type
        self.label = label
        """The target's label; None for a value."""
        self.replaces = replaces
        """Whether the item has only one such edge."""


class Plain(NamedTuple):
    """A key of the file that is one property of the node."""

    name: str
    read: Callable[[Any], Any]
    """Gives the property's value; anything false means that the file has none."""
    default: Any = None
    """Shown in the graph, never added to the file."""
    path: tuple[str, str] | None = None
    """The object and key, if it is not the top-level key of that name."""


def prose(value: object) -> object:
    """Text as it was written, unless it is blank."""
    return value if trim(value) else None


COMMON = (Plain("label", prose), Plain("note", prose), Plain("iri", trim), Plain("basis", prose))
ALIASES = Plain("aliases", lambda names: names, default=[])


def plain_properties(document: Document, fields: Sequence[Plain]) -> Properties:
    """The properties for a document's plain fields."""
    properties = {}
    for name, read, default, path in fields:
        value = as_object(document.get(path[0])).get(path[1]) if path else document.get(name)
        if value is not None and (value := read(value)):
            properties[name] = value
        elif default is not None:
            properties[name] = default
    return properties


def set_plain(document: Document, field: Plain, value: object) -> None:
    """Carry a property's new value into the document."""
    outer, key = field.path or ("", field.name)
    holder = as_object(document.get(outer)) if outer else document
    if value is None or (value == field.default and key not in holder):
        holder.pop(key, None)
    else:
        holder[key] = value
    if outer and holder:
        document[outer] = holder
    elif outer and isinstance(document.get(outer), dict):
        del document[outer]


def single_target(type: str, before: Shape, after: Shape, old: str | None) -> str | None:
    """The id at the end of the one edge of a type: `old` unless the edge was changed."""
    was, now = ([link for link in shape.links if link.type == type] for shape in (before, after))
    if not lacking(was, now) and not lacking(now, was):
        return old
    if len(ids := {str(link.id) for link in now}) > 1:
        targets = ", ".join(sorted(ids))
        raise NoFileCanHold(
            Message("A file holds one {type} edge, and there are several: {targets}.", type=type, targets=targets)
        )
    for link in now:
        refuse_others(link.properties, (), type)
    return now[0].id if now else None


def set_reference(document: Document, key: str, before: Shape, after: Shape, type: str) -> None:
    """Carry the one edge of a type into the key that names its target."""
    target = single_target(type, before, after, document.get(key))
    if target is not None:
        document[key] = target
    elif trim(document.get(key)):
        del document[key]


def refuse_others(properties: Properties, allowed: Sequence[str], type: str) -> None:
    """Edges and values have no place for free properties."""
    if others := sorted(properties.keys() - allowed):
        raise NoFileCanHold(
            Message("A file has no place for the property {name} of a {type} edge.", name=others[0], type=type)
        )


class OntologyKind(Kind):
    """A kind that people write, in files or in Cypher."""

    editable = True
    keys: ClassVar[tuple[str, ...]]
    """The top-level keys of the file."""
    fields: ClassVar[Sequence[Plain]]
    derived: ClassVar[tuple[str, ...]] = ()
    """Properties that are recomputed and never read back."""
    link_properties: ClassVar[tuple[str, ...]] = ()
    edge_keys: ClassVar[dict[str, str]] = {}
    """The names that people give a property when they mean an edge, with the edge's type."""

    def check_id(self, id: str) -> None:
        check_slug(id)

    @abstractmethod
    def structure(self, item: Item, context: Context) -> tuple[Properties, list[Link]]:
        """The derived properties and the edges."""

    @abstractmethod
    def restructure(self, draft: Draft, before: Shape, after: Shape, context: Context) -> Draft:
        """Carry changed edges into a draft, which may be changed in place."""

    def owns(self, link: Link) -> bool:
        """Whether a file of this kind can hold such an edge."""
        return self.links.get(link.type) == link.label

    @cached_property
    def property_names(self) -> frozenset[str]:
        return frozenset({"id", *self._fields, *self.derived, *self.link_properties})

    @cached_property
    def _fields(self) -> dict[str, Plain]:
        return {field.name: field for field in self.fields}

    @cached_property
    def _reserved(self) -> frozenset[str]:
        return _STRUCTURE | {"id", *self._fields, *self.derived, *self.keys}

    def identify(self, path: str, document: Document) -> str:
        return path.rpartition("/")[2].removesuffix(".json")

    def check_name(self, path: str, document: Document) -> Iterator[Problem]:
        id = self.identify(path, document)
        try:
            self.check_id(id)
        except Fault as fault:
            yield Problem("file_invalid", Message("The file's name: {cause}.", cause=fault.message))
            return
        if isinstance(given := document.get("id"), str) and trim(given) != id:
            message = Message('"id" is {given}, but the file is named {id}.json.', given=shown(given), id=id)
            yield Problem("file_invalid", message, "/id")

    def lesser_faults(self, item: Item) -> Iterator[Problem]:
        free = item.document.get("properties", {})
        for name in free:
            if self._clashes(name, free):
                message = Message("The property {name} is not in the graph: its name is taken.", name=shown(name))
                yield Problem("property_clash", message, pointer_to(["properties", name]))

    def _clashes(self, name: str, free: Document) -> bool:
        twin = name.removesuffix(JSON_SUFFIX)
        return (
            name in self._reserved
            or not is_property_name(name)
            or (twin != name and name in stored(twin, free.get(twin)))
        )

    def coined_names(self, item: Item, context: Context) -> tuple[Iterable[str], Iterable[str]]:
        free = item.document.get("properties", ())
        return (), [name for name in free if name.isprintable() and is_property_name(name)]

    def to_graph(self, item: Item, context: Context) -> Shape:
        properties, links = self.structure(item, context)
        properties["id"] = item.id
        properties.update(plain_properties(item.document, self.fields))
        free = item.document.get("properties", {})
        for name, value in free.items():
            if not self._clashes(name, free):
                properties.update(stored(name, value))
        return Shape(properties, links)

    def from_graph(self, old: Draft, before: Shape, after: Shape, context: Context) -> Draft:
        for link in after.links:
            if not self.owns(link):
                raise NoFileCanHold(
                    Message(
                        "No file can hold a {type} edge from {label} to {target}.",
                        type=link.type,
                        label=self.label,
                        target=link.label,
                    )
                )
        document = copy.deepcopy(old.document)
        changed = dict(changes(before.properties, after.properties))
        for field in self.fields:
            if field.name in changed:
                self.set_field(document, field, changed.pop(field.name))
        for name, value in changed.items():
            if name != "id" and name not in self.derived:
                self._set_free(document, name, value, context)
        draft = self.restructure(Draft(document, old.parent), before, after, context)
        if before.properties:
            return draft
        order = sorted(self.keys, key=lambda key: key in _LAST_KEYS)
        return Draft({key: draft.document[key] for key in order if key in draft.document}, draft.parent)

    def set_field(self, document: Document, field: Plain, value: object) -> None:
        """Carry one built-in property into the document."""
        set_plain(document, field, value)

    def _set_free(self, document: Document, name: str, value: object, context: Context) -> None:
        free = document.setdefault("properties", {})
        twin = name.removesuffix(JSON_SUFFIX)
        if twin != name and name in stored(twin, free.get(twin)):
            name, value = twin, decoded(name, value)
        if value is None:
            free.pop(name, None)
        else:
            if name not in free or name in self._reserved:
                self._admit(name, value, context)
            free[name] = value
        if not free:
            del document["properties"]

    def _admit(self, name: str, value: object, context: Context) -> None:
        if type := self.edge_keys.get(name):
            raise MeantAnEdge(name, value, type, self.links[type], replaces=name != "also_is_a")
        if name in context.range_units and self.owns(Link(name, self.label, None)):
            label = self.label if name in context.between_entities else None
            raise MeantAnEdge(name, value, name, label, replaces=False)
        if name in self._reserved or not is_property_name(name):
            raise NoFileCanHold(
                Message("{label} nodes cannot have a property named {name}.", label=self.label, name=name)
            )
