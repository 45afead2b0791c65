"""What happened in one sync, gathered over its transactions and put into words."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cleargraph.graph.log import Change
from cleargraph.sync import plan, results
from cleargraph.sync.survey import Survey, Trouble
from cleargraph_loaders.changes.merge import PLACE, differences
from cleargraph_loaders.kinds.catalogue import load_as
from cleargraph_loaders.kinds.item import Key, Version, split_key
from cleargraph_loaders.messages import Message


class Hold(NamedTuple):
    """Why an item stays as it is, and the way out."""

    path: str | None
    reason: Message
    remedy: Message
    is_delete: bool = False


@dataclass
class Report:
    """Each part is by key, so that a later word on an item replaces an earlier one."""

    survey: Survey = field(default_factory=Survey)
    to_graph: dict[Key, Change] = field(default_factory=dict)
    to_files: dict[Key, Change] = field(default_factory=dict)
    conflicts: dict[Key, plan.Conflict] = field(default_factory=dict)
    held: dict[Key, Hold] = field(default_factory=dict)
    held_in_graph: dict[Key, Hold] = field(default_factory=dict)
    displaced: dict[Key, Hold] = field(default_factory=dict)
    """Saves that came too late to be merged."""
    discarded: Path | None = None
    stop: Message | None = None
    """Why a sync would stop and ask, if it was only planned."""

    def all_held(self) -> Iterator[tuple[Key, Hold]]:
        """Whatever is held, for any reason."""
        for trouble in self.survey.troubles:
            if not trouble.loaded and (trouble.key or trouble.problems[0].code != "file_skipped"):
                yield trouble.key or "folder:" + trouble.path, hold_file(trouble)
        hidden = {t.path: t for t in self.survey.unreadable.values() if t.problems[0].code == "file_skipped"}
        yield from ((trouble.key or "", hold_file(trouble)) for trouble in hidden.values())
        yield from sorted((self.displaced | self.held | self.held_in_graph).items())

    def fields(self) -> dict[str, Any]:
        """Those of `SyncResult`."""
        return {
            "to_graph": len(self.to_graph),
            "to_files": len(self.to_files),
            "changes": [results.ItemChange(**fields) for _, fields in self._changes()],
            "discarded": self.discarded,
            **self.open_items(),
        }

    def open_items(self) -> dict[str, Any]:
        """The conflicts and held items, as results."""
        return {
            "conflicts": [_conflict(key, conflict) for key, conflict in sorted(self.conflicts.items())],
            "held": [
                results.Held(**about(key, hold.path), reason=hold.reason, remedy=hold.remedy)
                for key, hold in self.all_held()
            ],
        }

    def diffs(self) -> list[results.ItemDiff]:
        """The changes, field by field."""
        return [results.ItemDiff(**fields, differences=differences_in(change)) for change, fields in self._changes()]

    def _changes(self) -> Iterator[tuple[Change, dict[str, Any]]]:
        for to, changes in (("graph", self.to_graph), ("files", self.to_files)):
            for key, change in sorted(changes.items()):
                yield (
                    change,
                    {
                        **about(key, path_of(change.after, change.before)),
                        "to": to,
                        "action": action_of(change),
                    },
                )


def about(key: Key, path: str | None) -> dict[str, Any]:
    """The fields of `AboutItem`."""
    kind, id = split_key(key)
    return {"id": id, "kind": kind, "path": None if path is None else f"clear/{path}"}


def path_of(*versions: Version | None) -> str | None:
    """The path of the first version that exists."""
    return next((version.path for version in versions if version), None)


def action_of(change: Change) -> results.Action:
    """A change in one word."""
    if not change.before or not change.after:
        return "deleted" if change.before else "added"
    return "changed" if change.before.path == change.after.path else "moved"


def differences_in(change: Change) -> list[results.Difference]:
    """A change, field by field. A version that is no valid item counts as absent."""
    if change.before and change.after and change.before.data == change.after.data:
        return [results.Difference(pointer=PLACE, before=change.before.path, after=change.after.path)]
    before, after = (v if v and load_as(change.key, v) else None for v in (change.before, change.after))
    return [results.Difference(pointer=p, before=old, after=new) for p, old, new in differences(before, after)]


def resolve_command(key: Key, side: str) -> str:
    """The command that takes one side."""
    return f"cleargraph resolve {shlex.quote(split_key(key)[1])} --take {side}"


def hold_file(trouble: Trouble) -> Hold:
    """For a file that cannot be loaded."""
    problem = trouble.problems[0]
    reason = problem.message
    if problem.line:
        reason = Message("Line {line}: {cause}", line=problem.line, cause=reason)
    if problem.code == "duplicate_id":
        return Hold(trouble.path, reason, Message("Rename or remove one of the two files."))
    return Hold(trouble.path, reason, Message("Fix it. Until then the graph keeps the last good version, if any."))


def hold_edit(key: Key, reason: Message, path: str | None) -> Hold:
    """For an edit in the graph that no file can hold."""
    remedy = Message("Correct it in Cypher, or undo it with `{command}`.", command=resolve_command(key, "file"))
    return Hold(path, reason, remedy)


def _conflict(key: Key, conflict: plan.Conflict) -> results.Conflict:
    base, file, graph, _ = conflict.sides
    clashes = [results.Clash(**clash._asdict()) for clash in conflict.clashes]
    if not file:
        reason = Message("It was deleted here, but this graph, which was restored or replaced, has it.")
    elif not base:
        reason = Message("The file and the graph differ, and have no version in common.")
        found = differences_in(Change(key, file, graph))
        clashes = [results.Clash(pointer=d.pointer, base=None, file=d.before, graph=d.after) for d in found]
    elif clashes[0].pointer:
        reason = Message("Both sides changed {fields}.", fields=", ".join(clash.pointer for clash in clashes))
    else:
        reason = Message("The changes on the two sides do not make a valid item together.")
    remedy = Message("Choose with `{command}`.", command=resolve_command(key, "file|graph"))
    return results.Conflict(**about(key, path_of(file, graph)), reason=reason, remedy=remedy, clashes=clashes)
