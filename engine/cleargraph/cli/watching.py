"""`watch`."""

from __future__ import annotations

import contextlib
import time
from typing import TYPE_CHECKING

import click

from cleargraph.cli.changes import say_sync
from cleargraph.cli.shell import Shell, capped, format_option, say, say_json, warn

if TYPE_CHECKING:
    from cleargraph.validation.results import Finding
    from cleargraph.watching.watch import WatchEvent


@click.command()
@click.option("--no-findings", is_flag=True, help="Only sync.")
@format_option
@click.pass_obj
def watch(shell: Shell, no_findings: bool, format: str) -> None:
    """Keep files and graph in step, and print findings as they come and go.

    With --format json, each line is the result of one sync, or has `new` and `fixed` findings, or a `problem`.
    """
    warn("Watching. Stop with Ctrl-C.")
    with contextlib.suppress(KeyboardInterrupt):
        for event in shell.workspace.watch(findings=not no_findings):
            if format == "json":
                say_json(event.sync or event.model_dump(exclude_unset=True), one_line=True)
            else:
                _say_event(event)


def _say_event(event: WatchEvent) -> None:
    say(time.strftime("%H:%M:%S"), dim=True)
    if event.sync:
        say_sync(event.sync)
    if event.problem:
        say(event.problem, fg="yellow")
    capped(event.new, lambda finding: say(_line(finding.severity, finding)))
    capped(event.fixed, lambda finding: say(_line("fixed", finding), fg="green"))


def _line(word: str, finding: Finding) -> str:
    place = f"{finding.path}:{finding.line}" if finding.line else finding.path
    return f"  {word:<8} {place}: {finding.message} [{finding.code}]"


COMMANDS = [watch]
