"""`sync`, `status`, `diff` and `resolve`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import click

from cleargraph.cli.changes import counted, say_change, say_conflict, say_differences, say_open, say_sync
from cleargraph.cli.shell import Shell, format_option, is_interactive, report, say, warn

if TYPE_CHECKING:
    from cleargraph.sync.results import Diff, Status


@click.command()
@click.option("--dry-run", is_flag=True, help="Show what would travel, and change nothing.")
@click.option("--allow-deletes", is_flag=True, help="Carry out deletes that were held for their number.")
@click.option("--confirm", is_flag=True, help="Accept a change of git branch, and files that git put back.")
@click.option("--full", is_flag=True, help="Read every file and node, trusting no time stamp.")
@format_option
@click.pass_obj
def sync(shell: Shell, dry_run: bool, allow_deletes: bool, confirm: bool, full: bool, format: str) -> None:
    """Carry changes from the files to the graph and back."""
    workspace = shell.workspace
    from cleargraph.sync.decide import BranchChanged

    try:
        result = workspace.sync(dry_run=dry_run, allow_deletes=allow_deletes, confirm=confirm, full=full)
    except BranchChanged as stop:
        if format == "json" or not is_interactive():
            raise
        say_sync(workspace.sync(dry_run=True, confirm=True), planned=True)
        warn(stop.message)
        click.confirm("Sync on this branch now?", abort=True, err=True)
        result = workspace.sync(allow_deletes=allow_deletes, confirm=True, full=full)
    report(result, format, lambda result: say_sync(result, planned=dry_run), result.ok)


@click.command()
@format_option
@click.pass_obj
def status(shell: Shell, format: str) -> None:
    """Show what would travel each way, and what needs a person."""
    result = shell.workspace.status()
    report(result, format, say_status, result.ok)


def say_status(status: Status) -> None:
    """Where the graph is, and what a sync would do."""
    say(f"Graph: {status.graph} ({'shared' if status.shared else 'private'})")
    if status.stop:
        say(status.stop, fg="yellow")
    say_sync(status, planned=True)
    others = status.left_alone
    lines = [f"{counted(count, 'node')} labelled {label}" for label, count in sorted(others.labels.items())]
    lines += [f"{counted(others.unlabelled, 'node')} without a label"] if others.unlabelled else []
    lines += [f"{counted(count, 'edge')} of type {type}" for type, count in sorted(others.edge_types.items())]
    if lines:
        say("Left alone, and in no file:", bold=True)
        say("\n".join(f"  {line}" for line in lines))


@click.command()
@click.argument("id", required=False)
@format_option
@click.pass_obj
def diff(shell: Shell, id: str | None, format: str) -> None:
    """Show what would travel, field by field."""
    result = shell.workspace.diff(id)
    report(result, format, _say_diff, not (result.conflicts or result.held))


def _say_diff(diff: Diff) -> None:
    for to in ("graph", "files"):
        if changes := [change for change in diff.changes if change.to == to]:
            say(f"Would go to the {to}:", bold=True)
            for change in changes:
                say_change(change)
                say_differences(change.differences)
    say_open(diff.conflicts, diff.held)


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--take", type=click.Choice(["file", "graph"]), help="The side that wins where the two clash.")
@click.option("--edited", metavar="FILE", help="A file in which you have merged the two sides yourself.")
@click.option("--all", "every", is_flag=True, help="Every conflict and held item.")
@click.option("--deletes", is_flag=True, help="Every delete that is held for their number.")
@format_option
@click.pass_obj
def resolve(
    shell: Shell,
    ids: tuple[str, ...],
    take: Literal["file", "graph"] | None,
    edited: str | None,
    every: bool,
    deletes: bool,
    format: str,
) -> None:
    """Settle a conflict or a held item.

    Without --take or --edited, show the base, the file and the graph, and on a terminal ask which to take.
    Changes that do not clash are merged whichever side is taken.
    """
    selections = bool(ids) + every + deletes
    if (take and edited) or selections > 1 or ((take or edited) and not selections):
        raise click.UsageError("Give one of ids, --all and --deletes, with one of --take and --edited.")
    choice = take or (shell.directory / edited if edited else None)
    if choice:
        result = shell.workspace.resolve(ids or None, take=choice, only_deletes=deletes)
        return report(result, format, say_sync, result.ok)
    unsettled = shell.workspace.unsettled(ids or None)
    if format == "json" or not is_interactive() or not unsettled.conflicts:
        return report(unsettled, format, _say_diff, not (unsettled.conflicts or unsettled.held))
    for conflict in unsettled.conflicts:
        say_conflict(conflict)
        side = click.prompt("Take", type=click.Choice(["file", "graph", "neither"]), default="neither", err=True)
        if side != "neither":
            shell.workspace.resolve(f"{conflict.kind}:{conflict.id}", take="file" if side == "file" else "graph")
    left = shell.workspace.status()
    return report(left, format, say_status, left.ok)


COMMANDS = [sync, status, diff, resolve]
