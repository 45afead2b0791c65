"""Lessons: what an earlier goal taught about how to work."""

from pydantic import with_config
from typing_extensions import TypedDict

from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.item import Item
from cleargraph_loaders.kinds.kind import Draft
from cleargraph_loaders.kinds.knowledge import KnowledgeKind
from cleargraph_loaders.kinds.models import OPEN, Filled, OpenId
from cleargraph_loaders.kinds.properties import NoFileCanHold
from cleargraph_loaders.kinds.shape import Link, Shape
from cleargraph_loaders.meaning.values import Document, word
from cleargraph_loaders.messages import Message


@with_config(OPEN)
class LessonFile(TypedDict):
    """A lesson."""

    id: OpenId
    text: Filled


class Lesson(KnowledgeKind):
    """`(:Lesson)`. Its status is the one thing about knowledge that Cypher may edit."""

    name = space = "lesson"
    label = "Lesson"
    folder = "knowledge/lessons"
    model = LessonFile
    usual_properties = ("text", "kind", "evidence", "boundary", "basis")

    def interpret(self, item: Item, context: Context) -> tuple[Document, list[Link]]:
        kind = word(item.document.get("kind"))
        return {
            "kind": kind if kind in ("check", "shortcut", "prior") else "trap",
            "status": "retracted" if word(item.document.get("status")) == "retracted" else "active",
        }, []

    def from_graph(self, old: Draft, before: Shape, after: Shape, context: Context) -> Draft:
        was, status = before.properties["status"], word(after.properties.get("status", "active"))
        super().from_graph(old, before, Shape(after.properties | {"status": was}, after.links), context)
        if status not in ("active", "retracted"):
            raise NoFileCanHold(Message("A lesson's status is active or retracted."))
        return old if status == was else Draft(old.document | {"status": status}, None)
