"""The ways in which one sync can be run."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from cleargraph.graph.connection import Transaction
from cleargraph.sync.survey import Overlay, Survey
from cleargraph_loaders.changes.merge import Side
from cleargraph_loaders.kinds.item import Key

Mode = Literal["both", "carry", "plan", "trial"]
"""
`both` writes the graph and the files. `carry` writes the graph only. `plan` writes nothing.
`trial` gives the nodes the files' changes for the length of one transaction, which it rolls back.
"""


@dataclass(frozen=True)
class Options:
    """The defaults are an ordinary sync."""

    mode: Mode = "both"
    allow_deletes: bool = False
    confirmed: bool = False
    """Whether a person has accepted what git did to the files."""
    reread: bool = False
    """Whether to trust neither the files' stamps nor the graph's seal."""
    take: Mapping[Key, Side] = field(default_factory=dict)
    meant: Collection[Key] = ()
    """Files that a command has just written on a person's word. No guard applies to them."""
    renamed: Mapping[Key, Key] = field(default_factory=dict)
    """Files that it has renamed. Their nodes stay, with whatever else is attached to them."""
    edit: Callable[[Transaction], bool] | None = None
    """Run within the sync's transaction. It says whether it changed anything; if that is held, all is undone."""
    inspect: Callable[[Transaction, Survey], None] | None = None
    """Run at the end of a trial."""
    overlay: Overlay | None = None
    """What a trial takes some files to hold."""
    seconds: float = 0
    """How long `edit` or `inspect` may take."""
