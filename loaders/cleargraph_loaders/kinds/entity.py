"""Entities: the instances of concepts."""

import re
from collections.abc import Iterator
from typing import Annotated, ClassVar, Required

from pydantic import AfterValidator, with_config
from typing_extensions import TypedDict

from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.edges import EDGE_PROPERTIES, VALUE_PROPERTIES, Edge, edit_entries, link_for
from cleargraph_loaders.kinds.item import Item
from cleargraph_loaders.kinds.kind import Draft, Reference
from cleargraph_loaders.kinds.models import (
    CLOSED,
    OPEN,
    Fault,
    Filled,
    OntologyFile,
    Slug,
    Source,
    check_entity_id,
)
from cleargraph_loaders.kinds.ontology import (
    ALIASES,
    COMMON,
    OntologyKind,
    Plain,
    prose,
    set_reference,
    single_target,
)
from cleargraph_loaders.kinds.properties import NoFileCanHold, decoded
from cleargraph_loaders.kinds.shape import Link, Properties, Shape
from cleargraph_loaders.meaning.values import Document, to_json, trim, word
from cleargraph_loaders.messages import Message

_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


def _check_date(text: str) -> str:
    if not _DATE.match(trim(text)):
        raise Fault(Message("must begin with a date written as YYYY-MM-DD"))
    return text


@with_config(OPEN)
class Event(TypedDict):
    """Something that happened to an entity."""

    at: Annotated[str, AfterValidator(_check_date)]
    what: Filled


@with_config(CLOSED)
class EntityFile(OntologyFile, total=False):
    """An entity. The enclosing folder names the entity that it is part of."""

    type: Required[Slug]
    basis: str | None
    provenance: Source | None
    aliases: list[str]
    history: list[Event]
    relations: list[Edge]


class Entity(OntologyKind):
    """`(:Entity)-[:INSTANCE_OF]->(:Concept)`, `-[:PART_OF]->(:Entity)` and an edge for each relation."""

    name = "entity"
    label = "Entity"
    folder = "ontology/entities"
    space = "entity"
    hallmark = "history_json"
    parent_link = "PART_OF"
    links: ClassVar = {"INSTANCE_OF": "Concept", "PART_OF": "Entity"}
    model = EntityFile
    keys = tuple(EntityFile.__annotations__)
    fields = (
        *COMMON,
        Plain("provenance_kind", word, path=("provenance", "kind")),
        Plain("provenance_ref", prose, path=("provenance", "ref")),
        ALIASES,
    )
    derived = ("history_json",)
    link_properties = (*EDGE_PROPERTIES, *VALUE_PROPERTIES)
    edge_keys: ClassVar = {"type": "INSTANCE_OF", "parent": "PART_OF"}

    def check_id(self, id: str) -> None:
        check_entity_id(id)

    def owns(self, link: Link) -> bool:
        return super().owns(link) if link.type.isupper() else link.label in ("Entity", "Value")

    def structure(self, item: Item, context: Context) -> tuple[Properties, list[Link]]:
        document = item.document
        links = [link_for(entry, context) for entry in document.get("relations", ())]
        links.append(Link("INSTANCE_OF", "Concept", trim(document["type"])))
        if parent := item.parent:
            links.append(Link("PART_OF", "Entity", parent))
        return {
            "history_json": to_json(document["history"], sort_keys=True) if document.get("history") else "[]"
        }, links

    def restructure(self, draft: Draft, before: Shape, after: Shape, context: Context) -> Draft:
        document = draft.document
        set_reference(document, "type", before, after, "INSTANCE_OF")
        if "type" not in document:
            raise NoFileCanHold(Message("An entity needs an INSTANCE_OF edge to its concept."))
        if (history := after.properties.get("history_json", "[]")) != before.properties.get("history_json", "[]"):
            self.set_field(document, Plain("history", prose), decoded("history_json", history) or None)
        was, now = ([link for link in shape.links if link.type not in self.links] for shape in (before, after))
        entries = edit_entries(document.get("relations", []), was, now, context)
        if entries or "relations" in document:
            document["relations"] = entries
        return Draft(document, single_target("PART_OF", before, after, draft.parent))

    def references(self, document: Document) -> Iterator[Reference]:
        yield Reference(document, "type", ("term",))
        for entry in document.get("relations", ()):
            yield Reference(entry, "predicate", ("term",))
            yield Reference(entry, "object", ("entity",))
