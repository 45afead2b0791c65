"""`validate`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from cleargraph.cli.shell import COULD_NOT_RUN, NEEDS_ATTENTION, Shell, say_json, warn

if TYPE_CHECKING:
    from cleargraph.validation.results import FailOn


@click.command()
@click.option("--job", metavar="NAME", help="A job in cleargraph.toml.")
@click.option("--fail-on", type=click.Choice(["error", "warning", "info", "never"]), help="[default: error]")
@click.option("--full", is_flag=True, help="Run every rule on every item, building on no earlier run.")
@click.option("--all", "everything", is_flag=True, help="List every finding, not the first few of each rule.")
@click.option("--format", "format", type=click.Choice(["text", "json"]), default="text")
@click.pass_obj
def validate(shell: Shell, job: str | None, fail_on: FailOn | None, full: bool, everything: bool, format: str) -> None:
    """Check every file, and the ontology as a whole."""
    from cleargraph.cli.findings import MOST_PER_RULE, say_result

    result = shell.workspace.validate(job=job, fail_on=fail_on, full=full)
    for notice in result.notices:
        warn(notice)
    if format == "json":
        say_json(result)
    else:
        say_result(result, None if everything else MOST_PER_RULE)
    if not result.ok:
        raise click.exceptions.Exit(COULD_NOT_RUN if result.failures else NEEDS_ATTENTION)


COMMANDS = [validate]
