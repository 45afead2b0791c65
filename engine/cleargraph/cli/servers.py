"""`server` and its commands."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from cleargraph.cli.shell import Shell, format_option, report, say

if TYPE_CHECKING:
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


COMMANDS = [server]
