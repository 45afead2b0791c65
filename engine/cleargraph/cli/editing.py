"""`rename`, `move`, `merge` and `deprecate`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from cleargraph.cli.changes import counted, say_change, say_differences, say_open
from cleargraph.cli.shell import Shell, capped, format_option, report, say

if TYPE_CHECKING:
    from cleargraph.editing.results import EditResult
    from cleargraph.sync.results import ItemDiff

dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")


def report_edit(result: EditResult, format: str, dry_run: bool) -> None:
    """Write the result of an edit."""

    def say_one(change: ItemDiff) -> None:
        say_change(change)
        if change.action in ("changed", "moved"):
            say_differences(change.differences)

    def as_text(result: EditResult) -> None:
        say(f"{'Would change' if dry_run else 'Changed'} {counted(len(result.changes), 'file')}", bold=True)
        capped(result.changes, say_one)
        if result.flagged_facts:
            say(f"Relying on a changed definition: {counted(len(result.flagged_facts), 'fact')}", bold=True)
            capped(result.flagged_facts, lambda id: say(f"  {id}"))
        say_open(result.conflicts, result.held)

    report(result, format, as_text, result.ok)


@click.command()
@click.argument("id")
@click.argument("new_id")
@dry_run_option
@format_option
@click.pass_obj
def rename(shell: Shell, id: str, new_id: str, dry_run: bool, format: str) -> None:
    """Give an item another id; every reference follows."""
    report_edit(shell.workspace.edit.rename(id, new_id, dry_run=dry_run), format, dry_run)


@click.command()
@click.argument("id")
@click.argument("parent", required=False)
@click.option("--top", is_flag=True, help="Give it no parent.")
@dry_run_option
@format_option
@click.pass_obj
def move(shell: Shell, id: str, parent: str | None, top: bool, dry_run: bool, format: str) -> None:
    """Put a concept or entity, with its folder, under another parent."""
    if top == bool(parent):
        raise click.UsageError("Give either PARENT or --top.")
    report_edit(shell.workspace.edit.move(id, parent, dry_run=dry_run), format, dry_run)


@click.command()
@click.argument("id")
@click.argument("into")
@dry_run_option
@format_option
@click.pass_obj
def merge(shell: Shell, id: str, into: str, dry_run: bool, format: str) -> None:
    """Fold an item into another; every reference follows."""
    report_edit(shell.workspace.edit.merge(id, into, dry_run=dry_run), format, dry_run)


@click.command()
@click.argument("id")
@click.option("--replaced-by", metavar="ID", help="The term to use instead.")
@dry_run_option
@format_option
@click.pass_obj
def deprecate(shell: Shell, id: str, replaced_by: str | None, dry_run: bool, format: str) -> None:
    """Mark a concept or relation as no longer to be used."""
    report_edit(shell.workspace.edit.deprecate(id, replaced_by, dry_run=dry_run), format, dry_run)


COMMANDS = [rename, move, merge, deprecate]
