"""What looking things up reports."""

from typing import Any, Generic, Literal, TypeVar

from cleargraph.results import Result
from cleargraph_loaders.messages import Message

T = TypeVar("T")


class Some(Result, Generic[T]):
    """The first few of perhaps many."""

    total: int = 0
    first: list[T] = []  # noqa: RUF012 - pydantic copies it.


class Neighbour(Result):
    """The other end of an edge: an item, a value, evidence, or a `missing` item that has no file."""

    kind: str
    id: str | None = None
    label: str | None = None
    value: Any = None
    unit: str | None = None
    edge: dict[str, Any]
    """The edge's properties."""


class Statement(Result):
    """An assertion or an entity's edge. It has an `object`, which is an entity's id, or a `value`."""

    subject: str | None
    predicate: str | None
    object: str | None
    value: Any
    unit: str | None


class Knowledge(Result):
    """A fact, lesson or negative result."""

    id: str | None
    status: str | None
    text: str | None
    assertions: list[Statement]
    """Those that concern the item shown."""


class Details(Result):
    """An item, and all that is said about it."""

    kind: str
    id: str
    path: str | None
    """Begins with `clear/`. None if this workspace has no file for it yet."""
    properties: dict[str, Any]
    parents: Some[Neighbour]
    """Along IS_A for a concept, and PART_OF for an entity. The folder's comes first."""
    children: Some[Neighbour]
    edges_out: dict[str, Some[Neighbour]]
    """The other edges, by type."""
    edges_in: dict[str, Some[Neighbour]]
    statements: Some[Statement]
    """A fact's assertions, or the edges that use a relation."""
    facts: Some[Knowledge]
    lessons: Some[Knowledge]
    negatives: Some[Knowledge]
    notices: list[Message]


class Line(Result):
    """An item at one place in a tree. The lines below it, up to the next of its depth, are its descendants."""

    depth: int
    kind: str
    id: str
    label: str | None
    parent: str | None
    mark: Literal["missing", "cycle", "repeated"] | None
    """`missing` has no file, `cycle` is its own ancestor, and `repeated` has its children under another parent."""
    hidden: int
    """How many of its children the limits leave out."""


class Outline(Result):
    """A hierarchy, line by line."""

    lines: list[Line]
    hidden: int
    """How many roots the limit leaves out."""
    notices: list[Message]
