"""Facts: claims that passed a test, with their assertions, evidence and the definitions they rest on."""

from collections.abc import Iterator
from typing import ClassVar

from pydantic import with_config
from typing_extensions import TypedDict

from cleargraph_loaders.kinds.assertions import ASSERTION_PROPERTIES, assertion_link, reference
from cleargraph_loaders.kinds.context import Context, Doubt
from cleargraph_loaders.kinds.item import Item
from cleargraph_loaders.kinds.kind import Reference
from cleargraph_loaders.kinds.knowledge import (
    KnowledgeKind,
    is_retracted,
    names_in,
    open_properties,
    scope_of,
    time_of,
)
from cleargraph_loaders.kinds.models import OPEN, Filled, OpenId
from cleargraph_loaders.kinds.shape import TERM, Link
from cleargraph_loaders.meaning.values import Document, as_list, as_object, to_json, trim, word


@with_config(OPEN)
class FactFile(TypedDict):
    """A fact."""

    id: OpenId
    text: Filled


class Fact(KnowledgeKind):
    """`(:Fact)-[:ASSERTS]->(:Assertion)`, `-[:RELIES_ON]->` terms and `-[:SUPPORTED_BY]->(:Evidence)`."""

    name = space = "fact"
    label = "Fact"
    folder = "knowledge/facts"
    links: ClassVar = {
        "ABOUT": "Concept",
        "ASSERTS": "Assertion",
        "SUBJECT": "Entity",
        "OBJECT": "Entity",
        "PREDICATE": "Relation",
        "RELIES_ON": TERM,
        "SUPPORTED_BY": "Evidence",
    }
    model = FactFile
    usual_properties = (
        *("text", "level", "earned", "scope", "refute_when", "hypothesis", "history_json", "assertions_json"),
        *("fingerprint", "verdict", "basis", "refs", "evaluator", *ASSERTION_PROPERTIES),
    )

    def interpret(self, item: Item, context: Context) -> tuple[Document, list[Link]]:
        document = item.document
        status = status_of(document, context.doubts.get(item.id, []))
        assertions = document.get("assertions")
        own: Document = {"status": status, "earned": False, "assertions": None}
        if assertions is not None and not isinstance(assertions, list):
            own["assertions_json"] = to_json(assertions)
        if isinstance(document.get("scope"), str) and not document.keys() & {"scope_spec", "refute_when"}:
            own |= {"scope": None, "refute_when": document["scope"]}
        for key, linked in (("definitions", dict), ("evidence", list), ("evidence_records", list)):
            if isinstance(document.get(key), linked):
                own[key] = None

        links = [assertion_link(n, entry, status, context) for n, entry in enumerate(as_list(assertions))]
        for term, fingerprint in as_object(document.get("definitions")).items():
            links += reference("RELIES_ON", TERM, trim(term), fingerprint=trim(fingerprint))
        return own, links + _evidence(document)

    def recorded_fingerprints(self, document: Document) -> Document:
        return as_object(document.get("definitions"))

    def references(self, document: Document) -> Iterator[Reference]:
        yield from super().references(document)
        for assertion in map(as_object, as_list(document.get("assertions"))):
            subject, target = as_object(assertion.get("subject")), as_object(assertion.get("object"))
            yield Reference(assertion, "predicate", ("term",))
            yield Reference(subject, "id", ("entity",))
            yield from (Reference(end, "type", ("term",)) for end in (subject, target))
            if word(target.get("kind")) == "instance":
                yield Reference(target, "value", ("entity",))


def status_of(fact: Document, doubts: list[Doubt]) -> str:
    """The true status: established, pending or retracted. The file's own `status` has no say."""
    if is_retracted(fact):
        return "retracted"
    reviewed_at = time_of(fact["review"]) if isinstance(fact.get("review"), dict) else None

    def unanswered(at: float) -> bool:
        return reviewed_at is None or at > reviewed_at

    rechecks = list(map(as_object, as_list(fact.get("rechecks"))))
    resolved = {trim(check.get("source")) for check in rechecks if word(check.get("status")) == "resolved"}
    pending = (
        any(word(check.get("status")) == "pending" for check in rechecks)
        or any(unanswered(time_of(challenge)) for challenge in as_list(fact.get("challenges")))
        or any(
            unanswered(doubt.at)
            and not doubt.sources & resolved
            and scope_of(fact).verdict(doubt.scope) not in ("out_of_scope", "out_of_range")
            for doubt in doubts
        )
    )
    return "pending" if pending else "established"


def _evidence(fact: Document) -> list[Link]:
    """One edge for each id. It carries what this fact records, since several facts may cite one id."""
    records: dict[str, Document] = {id: {} for id in names_in(as_list(fact.get("evidence")))}
    for record in map(as_object, as_list(fact.get("evidence_records"))):
        records.setdefault(trim(record.get("id")), {}).update(record)
    return [
        Link(link.type, link.label, id, open_properties(record | {"id": id}))
        for id, record in records.items()
        for link in reference("SUPPORTED_BY", "Evidence", id)
    ]
