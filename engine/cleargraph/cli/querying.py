"""`query` and `schema`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click

from cleargraph.cli.shell import NEEDS_ATTENTION, Shell, format_option, report, say, warn

if TYPE_CHECKING:
    from cleargraph.querying.results import QueryResult, Schema


@click.command()
@click.argument("cypher", required=False)
@click.option("-f", "--file", metavar="FILE", help="Read the statement from a file; - is standard input.")
@click.option("--saved", metavar="NAME", help="Run a saved query. `cleargraph schema` lists them.")
@click.option("-p", "--param", multiple=True, metavar="NAME=VALUE", help="$NAME: JSON if it parses, else text.")
@click.option("--text", multiple=True, metavar="NAME=VALUE", help="$NAME: text, whatever it looks like.")
@click.option("--write", is_flag=True, help="Let the statement change the graph, and write the files.")
@click.option("--allow-deletes", is_flag=True, help="With --write: carry out deletes that their number would stop.")
@click.option("--timeout", type=float, metavar="SECONDS", help="The time limit.  [default: 30]")
@click.option(
    "--format",
    "format",
    # The other commands call it text.
    type=click.Choice(["table", "text", "json", "jsonl", "csv"]),
    metavar="[table|json|jsonl|csv]",
    default="table",
    help="All but table are for programs.",
)
@click.pass_obj
def query(
    shell: Shell,
    cypher: str | None,
    file: str | None,
    saved: str | None,
    param: tuple[str, ...],
    text: tuple[str, ...],
    write: bool,
    allow_deletes: bool,
    timeout: float | None,
    format: str,
) -> None:
    """Run a Cypher statement.

    It is the argument, a file, a saved query or standard input. Without --write it can only read.

    \b
      cleargraph query "MATCH (c:Concept) RETURN c.id, c.label"
      cleargraph query --saved instances --param concept=pump
    """
    if sum(source is not None for source in (cypher, file, saved)) > 1:
        raise click.UsageError("Give only one of a statement, --file and --saved.")
    if allow_deletes and not write:
        raise click.UsageError("--allow-deletes needs --write.")
    # The statement first: whatever pipes it in may still be changing files.
    statement = _statement(shell, cypher, file) if saved is None else saved
    workspace = shell.workspace
    from cleargraph.cli.tables import say_rows
    from cleargraph.querying.operations import DEFAULT_SECONDS

    result = workspace.query(
        statement,
        _parameters(param, text),
        write=write,
        allow_deletes=allow_deletes,
        timeout=DEFAULT_SECONDS if timeout is None else timeout,
        saved=saved is not None,
    )
    say_rows(result.columns, result.rows, format)
    _warn_of(result, count=format in ("table", "text") and sys.stdout.isatty())
    if not result.ok:
        raise click.exceptions.Exit(NEEDS_ATTENTION)


def _statement(shell: Shell, cypher: str | None, file: str | None) -> str:
    if cypher not in (None, "-"):
        return str(cypher)
    if cypher is None and file is None and sys.stdin.isatty():
        raise click.UsageError("Give a statement, --file or --saved.")
    name = "-" if file in (None, "-") else str(shell.directory / str(file))
    try:
        with click.open_file(name, "rb") as source:
            return str(source.read().decode("utf-8-sig"))
    except OSError as error:
        raise click.UsageError(f"Cannot read {file}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise click.UsageError(f"The statement is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from error


def _parameters(typed: tuple[str, ...], texts: tuple[str, ...]) -> dict[str, Any]:
    parameters = {}
    for index, pair in enumerate([*typed, *texts]):
        name, equals, value = pair.partition("=")
        if not (name and equals):
            raise click.UsageError(f"A parameter is written NAME=VALUE, not {pair!r}.")
        if name in parameters:
            raise click.UsageError(f"The parameter {name!r} is given twice.")
        parameters[name] = _json_or_text(value) if index < len(typed) else value
    return parameters


def _json_or_text(value: str) -> Any:
    import msgspec

    try:
        return msgspec.json.decode(value)
    except (ValueError, RecursionError):
        return value


def _warn_of(result: QueryResult, count: bool) -> None:
    """Everything but the rows."""
    from contextlib import redirect_stdout

    from cleargraph.cli.changes import counted, say_open, say_sync

    if count and result.columns:
        warn(counted(len(result), "row"))
    for notice in result.notices:
        warn(f"note: {notice}")
    if result.sync is None:
        return
    changes = ", ".join(f"{name.replace('_', ' ')}: {number:,}" for name, number in result.counters.items())
    warn(f"{changes.capitalize() or 'Nothing changed'}.")
    with redirect_stdout(sys.stderr):
        if result.sync.changes:
            say_sync(result.sync)
        else:
            say_open(result.sync.conflicts, result.sync.held)


@click.command()
@format_option
@click.pass_obj
def schema(shell: Shell, format: str) -> None:
    """List the labels, edge types and properties in use, and idioms."""
    result = shell.workspace.schema()
    for notice in result.notices:
        warn(f"note: {notice}")
    report(result, format, _say_schema)


def _say_schema(schema: Schema) -> None:
    from textwrap import fill, indent

    from cleargraph.cli.cells import cell
    from cleargraph.cli.tables import say_pairs

    say("Nodes", bold=True)
    nodes = [(cell(f"{x.label} ({x.nodes:,})"), cell(", ".join(x.properties))) for x in schema.labels]
    say_pairs(nodes or [("none", "")], "  ")
    say("\nEdges", bold=True)
    edges = []
    for x in schema.types:
        properties = f"  {{{', '.join(x.properties)}}}" if x.properties else ""
        ends = f"{'|'.join(x.sources)} -> {'|'.join(x.targets)}"
        edges.append((cell(f"{x.type} ({x.edges:,})"), cell(ends + properties)))
    say_pairs(edges or [("none", "")], "  ")
    say("\nIdioms", bold=True)
    for idiom in schema.idioms:
        say(indent(fill(idiom.advice, 76), "  "))
        say(indent(idiom.statement, "    "), fg="cyan")
    say("\nSaved queries, for `cleargraph query --saved`", bold=True)
    calls = [(" ".join([x.name, *(f"-p {name}=ID" for name in x.parameters)]), x.summary) for x in schema.saved]
    say_pairs(calls, "  ")


COMMANDS = [query, schema]
