"""Negative results: refuted claims and anomalies, kept so that nobody repeats them."""

from pydantic import with_config
from typing_extensions import TypedDict

from cleargraph_loaders.kinds.context import Context, Doubt
from cleargraph_loaders.kinds.item import Item
from cleargraph_loaders.kinds.knowledge import KnowledgeKind, is_retracted, names_in, scope_of, time_of
from cleargraph_loaders.kinds.models import OPEN, Filled, OpenId
from cleargraph_loaders.kinds.shape import Link
from cleargraph_loaders.meaning.values import Document, as_object, word

_STATUSES = {
    "excluded": ("excluded", "preliminary_excluded"),
    "unresolved": ("unresolved", "explained", "ruled_out", "escalated"),
    "defect": ("defect",),
}
_OPEN = ("unresolved", "defect", "escalated")


@with_config(OPEN)
class NegativeFile(TypedDict):
    """A negative result."""

    id: OpenId
    statement: Filled


class Negative(KnowledgeKind):
    """`(:Negative)`. An open one makes the facts that it touches pending."""

    name = space = "negative"
    label = "Negative"
    folder = "knowledge/negatives"
    shapes_others = True
    model = NegativeFile
    usual_properties = ("statement", "kind", "touches", "updated")

    def interpret(self, item: Item, context: Context) -> tuple[Document, list[Link]]:
        kind, status = _standing(item.document)
        return {"kind": kind, "status": status, "touches": names_in(item.document.get("touches"))}, []

    def contribute(self, item: Item, context: Context) -> None:
        document = item.document
        if _standing(document)[1] in _OPEN:
            sources = frozenset([item.id, *names_in(as_object(document.get("source")).get("anomaly"))])
            for fact in names_in(document.get("touches")):
                context.doubts.setdefault(fact, []).append(Doubt(sources, scope_of(document), time_of(document)))


def _standing(document: Document) -> tuple[str, str]:
    """The kind and the true status."""
    kind, status = word(document.get("kind")), word(document.get("status"))
    kind = kind if kind in _STATUSES else "unresolved"
    if is_retracted(document):
        return kind, "retracted"
    return kind, status if any(status in known for known in _STATUSES.values()) else kind
