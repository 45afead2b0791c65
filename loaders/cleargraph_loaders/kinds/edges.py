"""The entries of an entity's `relations`, as edges to entities and values."""

from typing import Annotated, Any, Required

from pydantic import AfterValidator, with_config
from typing_extensions import TypedDict

from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.models import CLOSED, EntityId, Fault, Slug, Source
from cleargraph_loaders.kinds.ontology import Plain, plain_properties, prose, refuse_others, set_plain
from cleargraph_loaders.kinds.properties import (
    JSON_SUFFIX,
    QUANTITY_PROPERTIES,
    changes,
    decoded,
    quantity,
    stored,
)
from cleargraph_loaders.kinds.shape import Link, Properties, Shape, lacking, signature, well_formed
from cleargraph_loaders.meaning.values import Document, trim, word
from cleargraph_loaders.messages import Message

_EVIDENCE = (
    Plain("evidence_kind", word, path=("evidence", "kind")),
    Plain("evidence_ref", prose, path=("evidence", "ref")),
)
_FIELDS = {field.name: field for field in _EVIDENCE}
EDGE_PROPERTIES = (*_FIELDS, "note", "note_json")
VALUE_PROPERTIES = ("value", "value_json", "unit", *QUANTITY_PROPERTIES)
SHARED = "_shared"
"""Set by the reader on a value that several edges lead to, so that it differs from the one it should be."""


@with_config(CLOSED)
class EdgeEntry(TypedDict, total=False):
    """What an entity says about another entity, or a value that it has."""

    predicate: Required[Slug]
    object: EntityId
    value: Any
    unit: str
    evidence: Source | None
    note: Any


def _check(edge: EdgeEntry) -> EdgeEntry:
    if ("object" in edge) == ("value" in edge):
        raise Fault(Message('needs exactly one of "object" and "value"'))
    return edge


Edge = Annotated[EdgeEntry, AfterValidator(_check)]


def link_for(entry: Document, context: Context) -> Link:
    """The edge for one entry."""
    predicate = trim(entry["predicate"])
    properties = plain_properties(entry, _EVIDENCE)
    if "note" in entry:
        properties.update(stored("note", entry["note"]))
    unit = trim(entry.get("unit"))
    if "object" in entry:
        if unit:
            properties["unit"] = unit
        return Link(predicate, "Entity", trim(entry["object"]), properties)
    value = entry["value"]
    part = stored("value", value) | quantity(value, unit or context.range_units.get(predicate, ""), context.units)
    return Link(predicate, "Value", None, properties, Shape(part, []))


def edit_entries(entries: list[Document], before: list[Link], after: list[Link], context: Context) -> list[Document]:
    """The entries once the edges have changed. An entry whose edge was edited keeps its place."""
    removed = lacking(before, after)
    added: dict[tuple[str, str, str | None], list[Link]] = {}
    for link in sorted(lacking(after, before), key=signature):
        added.setdefault((link.type, link.label, link.id), []).append(link)
    gone: dict[bytes, list[Link]] = {}
    for link in removed:
        gone.setdefault(signature(link), []).append(link)

    kept = []
    for entry in entries:
        twins = gone.get(signature(well_formed(link_for(entry, context)))) if gone else None
        if not twins:
            kept.append(entry)
            continue
        was = twins.pop()
        if candidates := added.get((was.type, was.label, was.id)):
            now = max(candidates, key=lambda link: _likeness(was, link))
            candidates.remove(now)
            kept.append(_edit(entry, was, now))
    return kept + [_new(link) for links in added.values() for link in links]


def _flat(link: Link) -> Properties:
    return (link.part.properties if link.part else {}) | link.properties


def _likeness(was: Link, now: Link) -> tuple[bool, int]:
    old, new = _flat(was), _flat(now)
    return old.get("value") == new.get("value"), sum(new.get(name) == value for name, value in old.items())


def _new(link: Link) -> Document:
    entry = {"predicate": link.type} | ({"value": None} if link.part else {"object": link.id})
    return _edit(entry, Link(link.type, link.label, link.id), link)


def _edit(entry: Document, was: Link, now: Link) -> Document:
    refuse_others(now.properties, EDGE_PROPERTIES if now.part else (*EDGE_PROPERTIES, "unit"), now.type)
    if now.part:
        refuse_others(now.part.properties, (*VALUE_PROPERTIES, SHARED), now.type)
    changed = dict(changes(_flat(was), _flat(now)))
    for name in ("value", "unit", "note"):
        if (text := name + JSON_SUFFIX) in changed and changed.get(name) is None:
            changed[name] = decoded(text, changed[text])
        if name == "value" and name in changed:
            entry[name] = changed[name]
        elif name in changed:
            set_plain(entry, Plain(name, prose), changed[name])
    for name, field in _FIELDS.items():
        if name in changed:
            set_plain(entry, field, changed[name])
    return entry
