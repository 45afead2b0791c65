"""Sync's results as text."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from cleargraph.cli.shell import capped, say

if TYPE_CHECKING:
    from cleargraph.editing.results import LoggedChange
    from cleargraph.sync.results import Conflict, Difference, Held, ItemChange, SyncResult


def say_sync(result: SyncResult, planned: bool = False) -> None:
    """What travelled, or would, and what needs a person."""
    if not (result.changes or result.conflicts or result.held):
        say("Files and graph are the same.")
    for to, changes in groupby(result.changes, lambda change: change.to):
        count = result.to_graph if to == "graph" else result.to_files
        say(f"{'Would go to' if planned else 'To'} the {to}: {counted(count, 'item')}", bold=True)
        capped(changes, say_change)
    if result.discarded:
        say(f"The edits that were undone are written down in {result.discarded}")
    say_open(result.conflicts, result.held)


def counted(count: int, noun: str) -> str:
    """A number with its noun."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def say_change(change: ItemChange | LoggedChange) -> None:
    """One line for one item."""
    say(f"  {change.action:<8} {change.path}")


def say_differences(differences: Sequence[Difference]) -> None:
    """A change, field by field."""
    for difference in differences:
        if difference.before is not None:
            say(f"    - {difference.pointer}: {_value(difference.before)}", fg="red")
        if difference.after is not None or difference.before is None:
            say(f"    + {difference.pointer}: {_value(difference.after)}", fg="green")


def say_open(conflicts: Sequence[Conflict], held: Sequence[Held]) -> None:
    """Conflicts and held items, each with its way out."""
    if conflicts:
        say(f"In conflict: {counted(len(conflicts), 'item')}", bold=True, fg="red")
        capped(conflicts, say_conflict)
    if held:
        say(f"Held: {counted(len(held), 'item')}", bold=True, fg="yellow")
        groups: dict[tuple[str, str], list[Held]] = {}
        for item in held:
            groups.setdefault((item.reason, item.remedy), []).append(item)
        capped(groups.values(), _say_held)


def say_conflict(conflict: Conflict) -> None:
    """The base, the file's and the graph's value of each field that clashes."""
    say(f"  {conflict.path}\n    {conflict.reason}")
    for clash in conflict.clashes:
        say(f"    {clash.pointer}")
        for side in ("base", "file", "graph"):
            say(f"      {side:<6}{_value(getattr(clash, side))}")
    say(f"    {conflict.remedy}")


def _say_held(items: list[Held]) -> None:
    capped(items, lambda item: say(f"  {item.path or f'{item.kind} {item.id}'}"))
    say(f"    {items[0].reason}\n    {items[0].remedy}")


def _value(value: Any) -> str:
    from cleargraph_loaders.meaning.values import to_json

    return "(none)" if value is None else to_json(value)
