"""`connect` and `disconnect`."""

from __future__ import annotations

import os
import sys

import click

from cleargraph.cli.changes import say_sync
from cleargraph.cli.shell import Shell, format_option, is_interactive, report, say
from cleargraph.cli.syncing import say_status


@click.command()
@click.argument("target", metavar="URI-or-WORKSPACE")
@click.option("--user", envvar="CLEARGRAPH_USER", default="neo4j", show_default=True, help="The server's user.")
@click.option("--database", envvar="CLEARGRAPH_DATABASE", help="The database, if not the user's home one.")
@click.option("--password-stdin", is_flag=True, help="Read the password from standard input.")
@click.option("--dry-run", is_flag=True, help="Only show what the first sync would do.")
@format_option
@click.pass_obj
def connect(
    shell: Shell, target: str, user: str, database: str | None, password_stdin: bool, dry_run: bool, format: str
) -> None:
    """Share a graph: another workspace's, or one on a server.

    It shows what the first sync will do. A server's password comes from CLEARGRAPH_PASSWORD, standard input
    or a prompt, and is kept in your data directory.
    """
    from cleargraph import Address

    other = Address(target, user, _password(password_stdin), database) if "://" in target else shell.directory / target
    preview = shell.workspace_or_new.connect(other, dry_run=dry_run)
    report(preview, format, say_status)
    if format == "json" or dry_run:
        return
    say("Connected.", bold=True)
    if preview.changes and is_interactive() and click.confirm("Sync now?", default=True, err=True):
        result = shell.workspace.sync()
        report(result, format, say_sync, result.ok)
    elif preview.changes:
        say("Run `cleargraph sync` to make these changes.")


def _password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    if password := os.environ.get("CLEARGRAPH_PASSWORD"):
        return password
    if not is_interactive():
        raise click.UsageError("Give the password in CLEARGRAPH_PASSWORD, or with --password-stdin.")
    return str(click.prompt("Password", hide_input=True, default="", show_default=False, err=True))


@click.command()
@format_option
@click.pass_obj
def disconnect(shell: Shell, format: str) -> None:
    """Go back to a private graph. Every file stays."""
    was_connected = shell.workspace.disconnect()
    words = "Disconnected. The files stay, and so does the shared graph." if was_connected else "It was not connected."
    report({"disconnected": was_connected}, format, lambda _: say(words))


COMMANDS = [connect, disconnect]
