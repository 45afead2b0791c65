"""`validate`, `check`, `baseline` and `impact`."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

from cleargraph.cli.changes import counted
from cleargraph.cli.findings import MOST_PER_RULE, say_result
from cleargraph.cli.rules import job_option, rules
from cleargraph.cli.shell import (
    COULD_NOT_RUN,
    NEEDS_ATTENTION,
    Shell,
    capped,
    format_option,
    report,
    say,
    say_json,
    warn,
)

if TYPE_CHECKING:
    from cleargraph.validation.results import BaselineUpdate, Dependent, Impact, ValidationResult

_REPORTS = ["json", "sarif", "junit", "github", "markdown", "html"]
_report_option = click.option(
    "--format", "format", type=click.Choice(["text", *_REPORTS]), default="text", help="What to print."
)


def _named_reports(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> list[list[str]]:
    pairs = [text.split("=", 1) for text in given]
    if any(len(pair) < 2 or pair[0] not in _REPORTS or not pair[1] for pair in pairs):
        raise click.BadParameter(f"Give FORMAT=FILE, as in sarif=findings.sarif. The formats: {', '.join(_REPORTS)}.")
    return pairs


def _in_ci() -> bool:
    import os

    return os.environ.get("CI", "").lower() not in ("", "0", "false")


@click.command()
@job_option
@click.option("--pack", "packs", multiple=True, metavar="PACK", help="Also run this pack: quality or clearai.")
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "info", "never"]),
    help="The least severity that ends with status 1.  [default: the job's, or error]",
)
@click.option("--full", is_flag=True, help="Run every rule on every item, building on no earlier run.")
@click.option("--since", metavar="GIT_REF", help="Report only what has been introduced since this revision.")
@click.option("--baseline/--no-baseline", default=True, help="Whether accepted findings are left out.")
@click.option("--all", "everything", is_flag=True, help="List every finding, not the first few of each rule.")
@_report_option
@click.option(
    "--report", "reports", multiple=True, metavar="FORMAT=FILE", callback=_named_reports, help="Also write a file."
)
@click.option(
    "--stop-server/--keep-server",
    default=None,
    help="Whether a server that this command starts is stopped again.  [default: stopped if CI is set]",
)
@click.pass_obj
def validate(
    shell: Shell, /, everything: bool, format: str, reports: list[list[Any]], stop_server: bool | None, **options: Any
) -> None:
    """Check every file, and the ontology as a whole."""
    result = shell.workspace.validate(**options, stop_server=_in_ci() if stop_server is None else stop_server)
    for name, path in reports:
        target = shell.directory / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(shell.workspace.checks.report(result, name), encoding="utf-8", newline="\n")
    _finish(shell, result, format, None if everything else MOST_PER_RULE)


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--stdin", is_flag=True, help="Check standard input as the content that FILE is about to get.")
@_report_option
@click.pass_obj
def check(shell: Shell, files: tuple[str, ...], stdin: bool, format: str) -> None:
    """Check files one by one, with no server."""
    if stdin and len(files) > 1:
        raise click.UsageError("--stdin is the content of one file.")
    paths = [shell.directory / name for name in files]
    # Hooks and editors run at the top of a repository, which may hold the workspace in a subfolder.
    shell = Shell(str(next(folder for folder in paths[0].parents if folder.is_dir())))
    checks = shell.workspace.checks
    result = checks.check_content(paths[0], click.open_file("-", "rb").read()) if stdin else checks.check(*paths)
    _finish(shell, result, format, None)


def _finish(shell: Shell, result: ValidationResult, format: Any, most: int | None) -> None:
    for notice in result.notices:
        warn(notice)
    if format == "text":
        say_result(result, most)
    elif format == "json":
        say_json(result)
    else:
        click.echo(shell.workspace.checks.report(result, format), nl=False)
    if not result.ok:
        raise click.exceptions.Exit(COULD_NOT_RUN if result.failures else NEEDS_ATTENTION)


@click.command()
@job_option
@click.option("--reason", metavar="TEXT", help="Why the findings that are added are accepted.")
@click.option("--prune", is_flag=True, help="Only drop the entries that are fixed.")
@format_option
@click.pass_obj
def baseline(shell: Shell, job: str | None, reason: str | None, prune: bool, format: str) -> None:
    """Accept today's findings, so that only new ones fail."""
    report(shell.workspace.checks.baseline(job, reason=reason, prune=prune), format, _say_baseline)


def _say_baseline(update: BaselineUpdate) -> None:
    say(f"{update.path}: {update.added:,} added, {update.removed:,} removed, {update.entries:,} in all.")
    if update.open:
        say(f"Not accepted: {counted(update.open, 'finding')}. `cleargraph validate` lists them.")


@click.command()
@click.argument("id")
@format_option
@click.pass_obj
def impact(shell: Shell, id: str, format: str) -> None:
    """List what depends on an item, facts included."""
    result = shell.workspace.checks.impact(id)
    for notice in result.notices:
        warn(notice)
    report(result, format, _say_impact)


def _say_impact(result: Impact) -> None:
    count = len({(item.kind, item.id) for item in result.dependents})
    say(f"{counted(count, 'item')} depend{'s' if count == 1 else ''} on the {result.kind} {result.id}.", bold=True)
    for (kind, how), group in groupby(result.dependents, lambda item: (item.kind, item.how)):
        items = list(group)
        say(f"{kind}: {how} ({len(items):,})")
        capped(items, _say_dependent)


def _say_dependent(item: Dependent) -> None:
    say(f"  {item.id}{f' (through {item.through})' if item.through else ''}  {item.path or ''}".rstrip())


COMMANDS = [validate, check, rules, baseline, impact]
