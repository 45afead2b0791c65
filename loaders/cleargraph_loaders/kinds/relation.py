"""Relations: the predicates of entity edges and assertions."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, ClassVar, Required

from pydantic import AfterValidator, BeforeValidator, with_config
from typing_extensions import TypedDict

from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.item import Item
from cleargraph_loaders.kinds.kind import Draft, Reference
from cleargraph_loaders.kinds.models import (
    CLOSED,
    OPEN,
    Fault,
    OntologyFile,
    OptionalSlug,
    Slug,
    Status,
    one_of,
)
from cleargraph_loaders.kinds.ontology import COMMON, OntologyKind, Plain, prose, set_reference, single_target
from cleargraph_loaders.kinds.shape import Link, Properties, Shape
from cleargraph_loaders.meaning.fingerprints import range_of, relation_fingerprints
from cleargraph_loaders.meaning.values import Document, as_object, trim, word
from cleargraph_loaders.messages import Message

FORMS = ("statement", "quantity", "formula", "code", "reference")


@with_config(OPEN)
class Range(TypedDict, total=False):
    """A concept, or a form of value with its unit."""

    term: OptionalSlug
    form: Annotated[str, *one_of(*FORMS)]
    unit: str


def _spell_out(given: object) -> object:
    return {"term": given} if isinstance(given, str) else given


def _check_range(given: Range) -> Range:
    if bool(given.get("term")) == ("form" in given):
        raise Fault(Message('must be either a concept or {{"form": ..., "unit": ...}}'))
    return given


@with_config(CLOSED)
class RelationFile(OntologyFile, total=False):
    """A relation."""

    range: Required[
        Annotated[
            Range,
            AfterValidator(_check_range),
            BeforeValidator(_spell_out, json_schema_input_type=Slug | Range),
        ]
    ]
    domain: OptionalSlug
    functional: bool
    kind: Annotated[str, *one_of("affects", "defines", "measures", "manifests_as")]
    shape: Annotated[str, *one_of("increasing", "decreasing", "peak", "threshold", "coupled")]
    gloss: str | None
    check: str
    basis: str | None
    status: Status
    replaced_by: str | None


def _check(relation: RelationFile) -> RelationFile:
    if "shape" in relation and relation.get("kind", "affects") != "affects":
        raise Fault(Message('only a relation of kind "affects" has a shape'), "shape")
    return relation


class Relation(OntologyKind):
    """`(:Relation)-[:DOMAIN|RANGE]->(:Concept)`"""

    name = "relation"
    label = "Relation"
    folder = "ontology/relations"
    space = "term"
    links: ClassVar = {"DOMAIN": "Concept", "RANGE": "Concept"}
    hallmark = "fingerprint"
    shapes_others = True
    model = Annotated[RelationFile, AfterValidator(_check)]
    keys = tuple(RelationFile.__annotations__)
    fields = (
        COMMON[0],
        Plain("gloss", prose),
        Plain("kind", word),
        Plain("shape", word),
        Plain("check", prose),
        Plain("functional", bool, default=False),
        Plain("range_form", word, path=("range", "form")),
        Plain("range_unit", trim, path=("range", "unit")),
        Plain("status", word, default="active"),
        Plain("replaced_by", trim),
        *COMMON[1:],
    )
    derived = ("fingerprint", "fingerprint_v1", "range_base_unit")
    edge_keys: ClassVar = {"domain": "DOMAIN", "range": "RANGE"}

    def structure(self, item: Item, context: Context) -> tuple[Properties, list[Link]]:
        current, older = relation_fingerprints(item.document)
        properties = {"fingerprint": current, "fingerprint_v1": older}
        term, _, unit = range_of(item.document)
        if unit:
            properties["range_base_unit"] = context.units.conversion(unit).base
        ends = {"DOMAIN": trim(item.document.get("domain")), "RANGE": term}
        return properties, [Link(type, "Concept", id) for type, id in ends.items() if id]

    def set_field(self, document: Document, field: Plain, value: object) -> None:
        if field.path and isinstance(document.get("range"), str):
            document["range"] = {"term": document["range"]}
        super().set_field(document, field, value)

    def restructure(self, draft: Draft, before: Shape, after: Shape, context: Context) -> Draft:
        document = draft.document
        set_reference(document, "domain", before, after, "DOMAIN")
        old = range_of(document)[0] or None
        if (term := single_target("RANGE", before, after, old)) != old:
            parts: dict[str, Any] = as_object(document.get("range"))
            if term and parts:
                parts["term"] = term
            elif term:
                document["range"] = term
            elif parts.keys() - {"term"}:
                del parts["term"]
            else:
                del document["range"]
        return draft

    def coined_names(self, item: Item, context: Context) -> tuple[Iterable[str], Iterable[str]]:
        return [item.id], super().coined_names(item, context)[1]

    def fingerprints(self, document: Document, parent: str | None) -> Sequence[str]:
        return relation_fingerprints(document)

    def references(self, document: Document) -> Iterator[Reference]:
        yield from (Reference(document, key, ("term",)) for key in ("domain", "range", "replaced_by"))
        yield Reference(as_object(document.get("range")), "term", ("term",))

    def contribute(self, item: Item, context: Context) -> None:
        term, _, context.range_units[item.id] = range_of(item.document)
        if term:
            context.between_entities.add(item.id)
