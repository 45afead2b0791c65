"""What facts, lessons and negative results share: open files that the system writes."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.item import Item
from cleargraph_loaders.kinds.kind import Draft, Kind, Reference
from cleargraph_loaders.kinds.properties import NoFileCanHold, changes, is_property_name, stored
from cleargraph_loaders.kinds.shape import Link, Properties, Shape, lacking
from cleargraph_loaders.meaning.scopes import Scope
from cleargraph_loaders.meaning.values import Document, as_list, as_object, is_number, trim, word
from cleargraph_loaders.messages import Message

_SCOPE_PROPERTIES = (
    "condition_names",
    "condition_values",
    "range_names",
    "range_units",
    "range_lows",
    "range_highs",
)


def names_in(value: object) -> list[str]:
    """The distinct names in a list, or the one name given in its place."""
    return list(dict.fromkeys(filter(None, map(trim, value if isinstance(value, list) else [value]))))


def time_of(record: object) -> float:
    """When something happened; 0 if it does not say."""
    at = as_object(record).get("at", 0)
    return at if is_number(at) else 0


def is_retracted(document: Document) -> bool:
    """Whether a person has ruled against a fact or negative result."""
    return word(as_object(document.get("review")).get("decision")) == "retracted"


def scope_of(document: Document) -> Scope:
    """The scope, under whichever key holds it."""
    return Scope.read(as_object(document.get("scope_spec")) or document.get("scope"))


def open_properties(document: Document) -> Properties:
    """A property for every key of an object whose keys are free."""
    properties: Properties = {}
    for name, value in document.items():
        if is_property_name(name):
            properties.update(stored(name, value))
    return properties


class KnowledgeKind(Kind):
    """Every key of the file is a property, unless the kind reads it in a way of its own."""

    links: ClassVar = {"ABOUT": "Concept"}
    hallmark = "about"
    usual_properties: ClassVar[tuple[str, ...]]

    @abstractmethod
    def interpret(self, item: Item, context: Context) -> tuple[Document, list[Link]]:
        """The keys whose value in the graph is not the file's (None leaves one out), and the edges."""

    @cached_property
    def property_names(self) -> frozenset[str]:
        common = ("id", "about", "name", "status", "goal", "session", "at", "scope_spec_json", "review_json")
        return frozenset({*common, *_SCOPE_PROPERTIES, *self.usual_properties})

    def identify(self, path: str, document: Document) -> str:
        return trim(document.get("id"))

    def to_graph(self, item: Item, context: Context) -> Shape:
        own, links = self.interpret(item, context)
        scope = scope_of(item.document)
        columns: list[object] = [list(scope.conditions), list(scope.conditions.values()), list(scope.ranges)]
        columns += [[getattr(r, part) for r in scope.ranges.values()] for part in ("unit", "low", "high")]
        own |= {name: column or None for name, column in zip(_SCOPE_PROPERTIES, columns, strict=True)}
        own |= {"id": item.id, "about": names_in(item.document.get("about"))}
        return Shape(open_properties(item.document | own), links)

    def from_graph(self, old: Draft, before: Shape, after: Shape, context: Context) -> Draft:
        changed = [name for name, _ in changes(before.properties, after.properties)]
        changed += [link.type for link in lacking(before.links, after.links) + lacking(after.links, before.links)]
        if changed:
            raise NoFileCanHold(
                Message(
                    "{label} nodes cannot be edited in Cypher ({changed}).",
                    label=self.label,
                    changed=", ".join(dict.fromkeys(changed)),
                )
            )
        return old

    def references(self, document: Document) -> Iterator[Reference]:
        about = as_list(document.get("about"))
        yield from (Reference(about, index, ("term", "entity")) for index in range(len(about)))
