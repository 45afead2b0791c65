"""`log` and `restore`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from cleargraph.cli.changes import say_change, say_differences
from cleargraph.cli.editing import dry_run_option, report_edit
from cleargraph.cli.shell import Shell, capped, format_option, report, say

if TYPE_CHECKING:
    from datetime import datetime

    from cleargraph.editing.results import EarlierVersion, LogEntry, LoggedChange


@click.command()
@click.argument("id", required=False)
@click.option("-n", "--limit", type=click.IntRange(min=1), default=20, show_default=True, help="How many syncs.")
@format_option
@click.pass_obj
def log(shell: Shell, id: str | None, limit: int, format: str) -> None:
    """Show what changed in the graph, when, and from where."""
    report(shell.workspace.history.log(id, limit=limit), format, _say_log)


def _say_log(entries: list[LogEntry]) -> None:
    def say_one(change: LoggedChange) -> None:
        say_change(change)
        say_differences(change.differences or [])

    for entry in entries:
        say(f"sync {entry.sync}  {_local(entry.at)}  {entry.author}", bold=True)
        capped(entry.changes, say_one)
    if not entries:
        say("The log has no such change.")


@click.command()
@click.argument("id", required=False)
@click.option("--list", "listing", is_flag=True, help="List the item's earlier versions.")
@click.option("--version", type=int, metavar="N", help="Which of those to bring back.  [default: 1, the latest]")
@click.option("--sync", type=int, metavar="N", help="Undo this sync of the log: all of it, or only for ID.")
@click.option("--allow-deletes", is_flag=True, help="Undo a sync even if that deletes many items.")
@dry_run_option
@format_option
@click.pass_obj
def restore(
    shell: Shell,
    id: str | None,
    listing: bool,
    version: int | None,
    sync: int | None,
    allow_deletes: bool,
    dry_run: bool,
    format: str,
) -> None:
    """Bring back an earlier version of an item, or undo a sync."""
    if listing + (version is not None) + (sync is not None) > 1:
        raise click.UsageError("Give only one of --list, --version and --sync.")
    history = shell.workspace.history
    if sync is not None:
        report_edit(history.undo(sync, id=id, allow_deletes=allow_deletes, dry_run=dry_run), format, dry_run)
    elif not id:
        raise click.UsageError("Give an ID, or --sync.")
    elif listing:
        report(history.versions(id), format, _say_versions)
    else:
        report_edit(history.restore(id, version=1 if version is None else version, dry_run=dry_run), format, dry_run)


def _say_versions(versions: list[EarlierVersion]) -> None:
    for version in versions:
        say(f"version {version.number}  replaced {_local(version.replaced_at)}  {version.path}", bold=True)
        say_differences(version.differences)


def _local(moment: datetime) -> str:
    return moment.astimezone().strftime("%Y-%m-%d %H:%M:%S")


COMMANDS = [log, restore]
