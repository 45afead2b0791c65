"""What queries report."""

from collections.abc import Iterator
from typing import Any, overload

from pydantic import SkipValidation

from cleargraph.results import Result
from cleargraph.sync.results import SyncResult
from cleargraph_loaders.messages import Message

Row = dict[str, Any]


class QueryResult(Result):
    """A statement's rows. It can be iterated, measured and indexed like a list of them."""

    columns: list[str]
    rows: SkipValidation[list[Row]]
    counters: dict[str, int]
    """What the statement changed, such as `nodes_created`. Zeros are left out."""
    notices: list[Message]
    """Items that are conflicted, held or unsynced, and names in the statement that the graph lacks."""
    sync: SyncResult | None = None
    """For a write: the sync that carried it to the files."""
    ok: bool = True
    """False if the graph took a write but some file could not. `sync.held` says why."""

    def __iter__(self) -> Iterator[Row]:  # type: ignore[override]
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        return self.rows[index]


class SavedQuery(Result):
    """A statement that ships with cleargraph."""

    name: str
    summary: str
    parameters: list[str]
    statement: str


class LabelInUse(Result):
    """A label, and how many of its nodes have each property."""

    label: str
    nodes: int
    properties: dict[str, int]


class TypeInUse(Result):
    """An edge type, the labels at its ends, and how many of its edges have each property."""

    type: str
    edges: int
    sources: list[str]
    targets: list[str]
    properties: dict[str, int]


class Idiom(Result):
    """How to write something that is often got wrong."""

    advice: Message
    statement: str


class Schema(Result):
    """What there is to ask about. cleargraph's bookkeeping is left out."""

    labels: list[LabelInUse]
    types: list[TypeInUse]
    idioms: list[Idiom]
    saved: list[SavedQuery]
    notices: list[Message]
