"""Concepts: the classes of the ontology."""

from collections.abc import Iterator, Sequence
from typing import Annotated, ClassVar

from pydantic import AfterValidator, with_config

from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.item import Item
from cleargraph_loaders.kinds.kind import Draft, Reference
from cleargraph_loaders.kinds.models import CLOSED, Fault, OntologyFile, Slug, Status, one_of
from cleargraph_loaders.kinds.ontology import ALIASES, COMMON, OntologyKind, Plain, prose, refuse_others
from cleargraph_loaders.kinds.properties import NoFileCanHold
from cleargraph_loaders.kinds.shape import Link, Properties, Shape, lacking
from cleargraph_loaders.meaning.fingerprints import concept_fingerprint
from cleargraph_loaders.meaning.values import Document, trim, word
from cleargraph_loaders.messages import Message


@with_config(CLOSED)
class ConceptFile(OntologyFile, total=False):
    """A concept. The enclosing folder names its parent."""

    gloss: str | None
    kind: Annotated[str, *one_of("category", "measure", "phenomenon")]
    unit: str
    aliases: list[str]
    also_is_a: list[Slug]
    basis: str | None
    status: Status
    replaced_by: str | None


def _check(concept: ConceptFile) -> ConceptFile:
    if concept.get("kind") == "measure" and not trim(concept.get("unit")):
        raise Fault(Message("a measure needs a unit"), "unit")
    return concept


class Concept(OntologyKind):
    """`(:Concept)-[:IS_A {primary}]->(:Concept)`"""

    name = "concept"
    label = "Concept"
    folder = "ontology/concepts"
    space = "term"
    hallmark = "fingerprint"
    parent_link = "IS_A"
    links: ClassVar = {"IS_A": "Concept"}
    model = Annotated[ConceptFile, AfterValidator(_check)]
    keys = tuple(ConceptFile.__annotations__)
    fields = (
        COMMON[0],
        Plain("gloss", prose),
        Plain("kind", word),
        Plain("unit", trim),
        ALIASES,
        Plain("status", word, default="active"),
        Plain("replaced_by", trim),
        *COMMON[1:],
    )
    derived = ("fingerprint",)
    link_properties = ("primary",)
    edge_keys: ClassVar = {"parent": "IS_A", "also_is_a": "IS_A", "is_a": "IS_A"}

    def structure(self, item: Item, context: Context) -> tuple[Properties, list[Link]]:
        parent = item.parent
        links = [Link("IS_A", "Concept", parent, {"primary": True})] if parent else []
        for name in dict.fromkeys(map(trim, item.document.get("also_is_a", ()))):
            if name != parent:
                links.append(Link("IS_A", "Concept", name, {"primary": False}))
        return {"fingerprint": concept_fingerprint(item.document, parent)}, links

    def restructure(self, draft: Draft, before: Shape, after: Shape, context: Context) -> Draft:
        if not lacking(before.links, after.links) and not lacking(after.links, before.links):
            return draft
        for link in after.links:
            refuse_others(link.properties, self.link_properties, link.type)
        parent = _primary(draft.parent, before.links, after.links)
        now = {str(link.id) for link in after.links}
        removed = {link.id for link in before.links} - now
        further = [name for name in draft.document.get("also_is_a", []) if trim(name) not in {*removed, parent}]
        further += sorted(now - {parent, *map(trim, further)})
        if further:
            draft.document["also_is_a"] = further
        elif draft.document.get("also_is_a"):
            del draft.document["also_is_a"]
        return Draft(draft.document, parent)

    def fingerprints(self, document: Document, parent: str | None) -> Sequence[str]:
        return (concept_fingerprint(document, parent),)

    def references(self, document: Document) -> Iterator[Reference]:
        yield Reference(document, "replaced_by", ("term",))
        further = document.get("also_is_a", [])
        yield from (Reference(further, index, ("term",)) for index in range(len(further)))


def _primary(old: str | None, before: list[Link], after: list[Link]) -> str | None:
    """Which parent is the folder."""
    marked = sorted({str(link.id) for link in after if link.properties.get("primary") is True})
    if len(marked) > 1:
        raise NoFileCanHold(Message("Only one IS_A edge can be primary, and these are: {ids}.", ids=", ".join(marked)))
    if marked:
        return marked[0]
    unmarked = {str(link.id) for link in after if "primary" not in link.properties}
    if old in unmarked:
        return old
    if old is None and len(unmarked) < len(after):
        return None  # It has further parents but no folder, and adding another moves nothing.
    return min((str(link.id) for link in after), default=None)
