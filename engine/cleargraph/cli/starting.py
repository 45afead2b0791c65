"""`init`, `demo` and `doctor`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from cleargraph.cli.shell import Shell, format_option, report, say

if TYPE_CHECKING:
    from cleargraph.starter.demo import Step, Tour
    from cleargraph.starter.doctor import Diagnosis
    from cleargraph.starter.scaffold import Initialized


@click.command()
@click.argument("directory", default=".", metavar="[DIR]")
@format_option
@click.pass_obj
def init(shell: Shell, directory: str, format: str) -> None:
    """Start a workspace: folders, and JSON Schemas for editors.

    Whatever exists already is left as it is.
    """
    from cleargraph.starter.scaffold import init

    report(init(shell.directory / directory), format, _say_initialized)


def _say_initialized(result: Initialized) -> None:
    import json

    say(f"Created in {result.root}:" if result.created else f"{result.root} has all that a workspace needs.")
    for path in result.created:
        say(f"  {path}")
    if result.editor_settings:
        say("\n.vscode/settings.json was left as it is. To have files checked as you type, add:")
        associations = ",\n".join(f"    {json.dumps(entry)}" for entry in result.editor_settings["json.schemas"])
        say(f'  "json.schemas": [\n{associations}\n  ]')
    if "clear/ontology/concepts/" in result.created:
        say('\nNext, write {"label": "Pump", "gloss": "A machine that moves liquid"} to')
        say("clear/ontology/concepts/pump.json, and run `cleargraph validate`.")


@click.command()
@click.argument("directory", required=False, metavar="[DIR]")
@format_option
@click.pass_obj
def demo(shell: Shell, directory: str | None, format: str) -> None:
    """Sync, query, edit and validate an example.

    With DIR, a new or empty folder, the example stays there to explore. Otherwise nothing is left behind but the
    download of Neo4j.
    """
    from cleargraph.starter.demo import demo

    folder = None if directory is None else shell.directory / directory
    tour = demo(folder, progress=shell.progress, on_step=_say_step if format == "text" else lambda step: None)
    report(tour, format, _say_tour)


def _say_step(step: Step) -> None:
    say(f"# {step.title}", bold=True)
    if step.command:
        say(f"$ {step.command}", fg="cyan")
    for line in step.output.splitlines():
        say(line, fg=None if step.command else {"+": "green", "-": "red"}.get(line[:1]))
    say()


def _say_tour(tour: Tour) -> None:
    if tour.workspace:
        say(f"The example is in {tour.workspace}.\nThere, try `cleargraph show filter_1` and `cleargraph schema`.")
    else:
        say("`cleargraph demo DIR` keeps the example to explore.\n`cleargraph init` starts your own.")


@click.command()
@format_option
@click.pass_obj
def doctor(shell: Shell, format: str) -> None:
    """Check the installation and the connection. Starts nothing."""
    from cleargraph.starter.doctor import doctor

    result = doctor(shell.directory)
    report(result, format, _say_diagnosis, result.ok)


def _say_diagnosis(diagnosis: Diagnosis) -> None:
    from cleargraph.cli.tables import say_pairs

    say_pairs([(f"{check.state:<8}{check.name}", check.detail) for check in diagnosis.checks])


COMMANDS = [init, demo, doctor]
