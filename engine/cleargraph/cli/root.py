"""The top-level command: its options, its list of commands, and what becomes of errors."""

from importlib import import_module
from typing import Any

import click

from cleargraph.cli.shell import COULD_NOT_RUN, NEEDS_ATTENTION, USAGE, Shell, warn
from cleargraph.errors import CleargraphError, InvalidRequest, Refused

OWN_PROCESS = "own process"
"""The context's first object when the command is not run within another program."""
# Each module lists its commands in COMMANDS. Help shows them in this order.
_MODULES = {
    "Keep files and graph the same": ["syncing", "watching"],
    "Ask": ["querying", "finding"],
    "Check": ["validating"],
    "Change, and change back": ["editing", "history"],
    "Set up": ["starting", "sharing", "servers"],
}
_SECTIONS: dict[str, list[click.Command]] = {
    title: [command for name in names for command in import_module(f"cleargraph.cli.{name}").COMMANDS]
    for title, names in _MODULES.items()
}


class _Root(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CleargraphError as error:
            ctx.close()
            warn(f"error: {error.message}")
            codes = ((Refused, NEEDS_ATTENTION), (InvalidRequest, USAGE))
            ctx.exit(next((code for family, code in codes if isinstance(error, family)), COULD_NOT_RUN))
        except BrokenPipeError:
            raise
        except OSError as error:
            ctx.close()
            warn(f"error: {error}")
            ctx.exit(COULD_NOT_RUN)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:<10}", c.get_short_help_str(formatter.width - 16)) for c in commands])


@click.group(
    cls=_Root,
    commands=[command for commands in _SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("-C", "directory", default=".", metavar="DIR", help="Run as if started in DIR.")
@click.version_option(package_name="cleargraph")
@click.pass_context
def cli(context: click.Context, directory: str) -> None:
    """Keep an ontology as JSON files under clear/ and as a Neo4j graph: edit either, query and validate in Cypher.

    Exit status: 0 fine; 1 findings, conflicts, held items or a refusal; 2 usage; 3 could not run.
    """
    context.obj = Shell(directory, own_process=context.obj == OWN_PROCESS)
    context.call_on_close(context.obj.close)
