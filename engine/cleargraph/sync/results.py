"""What sync reports."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from cleargraph.results import Result
from cleargraph_loaders.messages import Message

Action = Literal["added", "changed", "moved", "deleted"]


class AboutItem(Result):
    """Names an item."""

    id: str
    kind: str
    path: str | None
    """Begins with `clear/`. None for a node that has no file."""


class Clash(Result):
    """A field that both sides changed, differently. Null also stands for an absent value."""

    pointer: str
    base: Any
    file: Any
    graph: Any


class Conflict(AboutItem):
    """Neither side is overwritten until someone resolves it."""

    reason: Message
    remedy: Message
    clashes: list[Clash]


class Held(AboutItem):
    """An edit that sync leaves where it is."""

    reason: Message
    remedy: Message


class Difference(Result):
    """A field or list element, before and after. Null also stands for an absent value."""

    pointer: str
    before: Any
    after: Any


class ItemChange(AboutItem):
    """One item that travelled, or would."""

    to: Literal["graph", "files"]
    action: Action


class ItemDiff(ItemChange):
    """A change, field by field."""

    differences: list[Difference]


class SyncResult(Result):
    """How many items travelled each way, or would, and what could not."""

    to_graph: int
    to_files: int
    conflicts: list[Conflict]
    held: list[Held]
    changes: list[ItemChange] = Field(exclude=True, repr=False)
    discarded: Path | None = Field(default=None, exclude=True, repr=False)
    """The file that describes the nodes whose held edits were undone."""

    @property
    def ok(self) -> bool:
        """Whether nothing needs a person."""
        return not (self.conflicts or self.held)


class LeftAlone(Result):
    """What the graph holds beside the ontology: how many nodes have each label, and edges each type."""

    labels: dict[str, int]
    unlabelled: int
    edge_types: dict[str, int]


class Status(SyncResult):
    """What a sync would do."""

    changes: list[ItemChange] = Field(repr=False)
    graph: str
    """Where the graph is."""
    shared: bool
    stop: Message | None
    """Why a sync would stop and ask."""
    left_alone: LeftAlone


class Diff(Result):
    """What a sync would do, field by field."""

    changes: list[ItemDiff]
    conflicts: list[Conflict]
    held: list[Held]
