"""`rules` and its commands."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

import click

from cleargraph.cli.shell import Shell, format_option, report, say

if TYPE_CHECKING:
    from cleargraph.validation.results import Explanation, RuleInfo, RuleTests

job_option = click.option("--job", metavar="NAME", help="A job in cleargraph.toml.")


@click.group()
def rules() -> None:
    """List and explain rules, and write your own."""


@rules.command("list")
@job_option
@format_option
@click.pass_obj
def list_rules(shell: Shell, job: str | None, format: str) -> None:
    """Show every rule, with the severity that a job gives it."""
    report(shell.workspace.checks.rules(job), format, _say_rules)


def _say_rules(listed: list[RuleInfo]) -> None:
    width = max(len(rule.code) for rule in listed)
    for pack, group in groupby(listed, lambda rule: rule.pack):
        say(pack, bold=True)
        for rule in group:
            say(f"  {rule.code:<{width}}  {rule.severity:<7}  {rule.about.partition('. ')[0].rstrip('.')}.")


@rules.command()
@click.argument("code")
@job_option
@format_option
@click.pass_obj
def explain(shell: Shell, code: str, job: str | None, format: str) -> None:
    """Show what a rule checks, what it says, and its Cypher."""
    report(shell.workspace.checks.explain(code, job), format, _say_explanation)


def _say_explanation(rule: Explanation) -> None:
    from cleargraph_loaders.meaning.values import to_json

    say(f"{rule.code} ({rule.path or rule.pack}, {rule.severity})", bold=True)
    say(f"{rule.about}\nFor each: {rule.for_each}")
    for name, value in rule.parameters.items():
        say(f"Parameter: {name} = {to_json(value, default=str)}")
    for reason, problem, remedy in rule.messages:
        lines = (("Reason", reason), ("Problem", problem), ("Remedy", remedy))
        say("".join(f"\n{name}: {text}" for name, text in lines if text))
    if rule.cypher:
        say(f"\n{rule.cypher}", dim=True)


@rules.command()
@click.argument("code")
@format_option
@click.pass_obj
def new(shell: Shell, code: str, format: str) -> None:
    """Start a rule and its fixtures under checks/."""
    advice = "Edit them, then run `cleargraph rules test`."
    report(shell.workspace.checks.new_rule(code), format, lambda paths: say(f"Wrote {' and '.join(paths)}. {advice}"))


@rules.command()
@click.argument("codes", nargs=-1, metavar="[CODE]...")
@format_option
@click.pass_obj
def test(shell: Shell, codes: tuple[str, ...], format: str) -> None:
    """Run rules on their fixtures: all of your own, or those named."""
    result = shell.workspace.checks.test(codes)
    report(result, format, _say_tests, result.ok)


def _say_tests(result: RuleTests) -> None:
    for tried in result.tests:
        say(f"{'failed' if tried.faults else 'passed'}  {tried.code}", fg="red" if tried.faults else "green")
        for line in (line for fault in tried.faults for line in fault.splitlines()):
            say(f"  {line}")
