"""What editing and history report."""

from datetime import datetime

from cleargraph.results import Result
from cleargraph.sync.results import AboutItem, Action, Conflict, Difference, Held, ItemDiff
from cleargraph_loaders.messages import Message


class EditResult(Result):
    """The files that an edit changed, or would, and what still needs a person after the sync that followed."""

    changes: list[ItemDiff]
    flagged_facts: list[str]
    """The facts that rely on a definition whose meaning the edit changes."""
    conflicts: list[Conflict]
    held: list[Held]

    @property
    def ok(self) -> bool:
        """Whether nothing needs a person."""
        return not (self.conflicts or self.held)


class LoggedChange(AboutItem):
    """One item in one sync."""

    action: Action
    differences: list[Difference] | None
    """Given only in the log of one item, and not for its creation."""


class LogEntry(Result):
    """One sync that changed the graph, or one set of other clients' edits that a sync found."""

    sync: int
    at: datetime
    author: Message
    """The workspace, or "another Cypher client"."""
    changes: list[LoggedChange]


class EarlierVersion(Result):
    """A version of an item that can be restored."""

    number: int
    """1 is the one that was replaced last."""
    replaced_at: datetime
    path: str
    differences: list[Difference]
    """From the present version to this one."""
