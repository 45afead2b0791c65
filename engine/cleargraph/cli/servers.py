"""`server` and its commands."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from cleargraph.cli.shell import Shell, format_option, report, say

if TYPE_CHECKING:
    from cleargraph.starter.pruning import Pruned
    from cleargraph.starter.servers import Credentials, Server, ServerInfo


@click.group()
def server() -> None:
    """Look after the private Neo4j, which starts and stops by itself."""


def _server(shell: Shell) -> Server:
    from cleargraph.starter.servers import Server

    return Server(shell.directory, progress=shell.progress)


@server.command()
@format_option
@click.pass_obj
def start(shell: Shell, format: str) -> None:
    """Start this workspace's server."""
    report(_server(shell).start(), format, _say_status)


@server.command()
@format_option
@click.pass_obj
def stop(shell: Shell, format: str) -> None:
    """Shut it down cleanly, and wait."""
    stopped = _server(shell).stop()
    report({"stopped": stopped}, format, lambda _: say("Stopped." if stopped else "It was not running."))


@server.command()
@format_option
@click.pass_obj
def status(shell: Shell, format: str) -> None:
    """Show whether it runs, and where. Starts nothing."""
    report(_server(shell).status(), format, _say_status)


def _say_status(info: ServerInfo) -> None:
    say(f"Running at {info.uri} (pid {info.pid})" if info.running else "Stopped" if info.uri else "Never started")
    say(f"Workspace: {info.workspace}")
    if info.uri:
        say(f"Folder:    {info.folder} ({_megabytes(info.size)})")


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


@server.command()
@format_option
@click.pass_obj
def credentials(shell: Shell, format: str) -> None:
    """Print the URI, user and password, for another client."""
    report(_server(shell).credentials(), format, _say_credentials)


def _say_credentials(found: Credentials) -> None:
    say(f"URI:      {found.uri}\nUser:     {found.user}\nPassword: {found.password}")


@server.command("list")
@format_option
def list_(format: str) -> None:
    """List the private servers of all workspaces."""
    from cleargraph.starter.servers import list_servers

    report(list_servers(), format, _say_list)


def _say_list(servers: list[ServerInfo]) -> None:
    from cleargraph.cli.tables import say_table

    rows = [
        {
            "workspace": info.workspace + (" (gone)" if info.gone else ""),
            "server": info.uri if info.running else "stopped",
            "size": _megabytes(info.size),
        }
        for info in servers
    ]
    if rows:
        say_table(list(rows[0]), rows)
    else:
        say("No workspace has a private server.")


@server.command()
@click.option("--dry-run", is_flag=True, help="Show what would be removed, and remove nothing.")
@click.option("--force", is_flag=True, help="Also remove graphs with edits that no file has. They are lost.")
@format_option
@click.pass_obj
def prune(shell: Shell, dry_run: bool, force: bool, format: str) -> None:
    """Remove the graphs and history of workspaces whose folder is gone."""
    from cleargraph.starter.pruning import prune

    result = prune(progress=shell.progress, dry_run=dry_run, force=force)
    report(result, format, lambda result: _say_pruned(result, dry_run), not result.kept)


def _say_pruned(result: Pruned, planned: bool) -> None:
    for workspace in result.removed:
        say(f"{'Would remove' if planned else 'Removed'} the graph and state of {workspace}")
    for kept in result.kept:
        say(f"Kept {kept.workspace}\n  {kept.reason}")
    if not (result.removed or result.kept):
        say("No workspace's folder is gone.")


COMMANDS = [server]
