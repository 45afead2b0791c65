"""Findings as text for a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

from cleargraph.cli.changes import counted
from cleargraph.cli.shell import printable, say

if TYPE_CHECKING:
    from cleargraph.validation.results import Finding, Known, ValidationResult

MOST_PER_RULE = 5
_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}


def say_result(result: ValidationResult, most: int | None = MOST_PER_RULE) -> None:
    """The findings by rule, then what has changed, and the totals. The worst come last, next to the prompt."""
    new = set(result.new or ())
    for findings in reversed(result.by_rule()):
        severity = findings[0].severity
        say(f"{severity}: {findings[0].code} ({len(findings):,})", fg=_COLOURS[severity], bold=True)
        mark = len(new) < len(result.findings)
        _say_capped(findings, most, lambda finding, mark=mark: _say_finding(finding, mark and finding.key in new))
        say()
    for failure in result.failures:
        where = f" ({failure.path}{f':{failure.line}' if failure.line else ''})" if failure.path else ""
        say(f"The rule {failure.code} failed{where}", fg="red", bold=True)
        say("".join(f"  {line}\n" for line in failure.message.splitlines()))
    _say_fixed("Fixed", result.fixed, most)
    _say_fixed("Fixed, and still in the baseline (`cleargraph baseline --prune`)", result.fixed_in_baseline, most)
    for rule in result.idle_rules:
        say(f"The rule {rule.code} checked no items: there is no {rule.for_each}.", fg="yellow")
    say(_totals(result), bold=True)


def _say_finding(finding: Finding, new: bool) -> None:
    say(f"  {_one_line(finding.place)}  {_one_line(finding.pointer)}".rstrip() + ("  (new)" if new else ""))
    say(f"    {_one_line(finding.message)}")
    if finding.excerpt and finding.excerpt[0].strip() != "{":
        text, offset = finding.excerpt
        indent = min(len(text) - len(text.lstrip()), offset or len(text))
        number = str(finding.line)
        say(f"    {number} | {_one_line(text[indent:])}", dim=True)
        if finding.column:
            caret = click.style("^", fg=_COLOURS[finding.severity], bold=True)
            click.echo(f"    {' ' * len(number)} | {' ' * _width(_one_line(text[indent:offset]))}{caret}")
    say(f"    Remedy: {_one_line(finding.remedy)}")


def _say_fixed(title: str, fixed: Sequence[Known], most: int | None) -> None:
    if fixed:
        say(f"{title}: {len(fixed):,}", fg="green", bold=True)
        _say_capped(fixed, most, lambda old: say(f"  {_one_line(f'{old.path}  {old.code}: {old.message}')}"))
        say()


def _say_capped(things: Sequence[Known], most: int | None, say_one: Callable[..., None]) -> None:
    for thing in things[:most]:
        say_one(thing)
    if most is not None and len(things) > most:
        say(f"  ... and {len(things) - most:,} more (--all lists them)")


def _totals(result: ValidationResult) -> str:
    counts = Counter(finding.severity for finding in result.findings)
    parts = [counted(counts["error"], "error"), counted(counts["warning"], "warning"), f"{counts['info']:,} info"]
    text = ", ".join(parts) if counts else "No findings"
    notes = [f"{len(result.new):,} new"] if result.new else []
    notes += [f"{result.accepted:,} accepted in the baseline"] if result.accepted else []
    notes += [f"{counted(len(result.failures), 'rule')} failed"] if result.failures else []
    items, idle = max(result.checked.values(), default=0), sum(not count for count in result.checked.values())
    covered = f"{counted(len(result.checked), 'rule')} on {counted(items, 'item')}"
    return (
        f"{text}{''.join(f'; {note}' for note in notes)}. "
        f"Ran {covered}{f'; {idle} had nothing to check' if idle else ''}."
    )


def _one_line(text: str) -> str:
    """A line break in the ontology's text could pass for another finding, or for a command to a CI runner."""
    return printable(text.replace("\t", " ").replace("\n", "\\n"))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
