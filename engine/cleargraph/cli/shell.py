"""What all commands share: the workspace, the format option, and writing to the terminal."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from pathlib import Path

    from cleargraph.cli.bars import Bars
    from cleargraph.workspace import Workspace
    from cleargraph_loaders.tree.early import EarlyScan

T = TypeVar("T")
NEEDS_ATTENTION, USAGE, COULD_NOT_RUN = 1, 2, 3
MOST_LISTED = 20
# Control characters could redraw the terminal, and direction overrides could reorder a line.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

format_option = click.option(
    "--format", "format", type=click.Choice(["text", "json"]), default="text", help="json is for programs."
)


class Shell:
    """One run of the command line. Commands get it through `click.pass_obj`."""

    def __init__(self, directory: str, own_process: bool = False) -> None:
        self._directory, self._own_process = directory, own_process

    @property
    def directory(self) -> Path:
        """Where the command runs; relative paths in its arguments begin here."""
        from pathlib import Path

        return Path(self._directory).absolute()

    @cached_property
    def progress(self) -> Bars:
        """Shows long-running work on standard error."""
        from cleargraph.cli.bars import Bars

        return Bars()

    @cached_property
    def workspace(self) -> Workspace:
        """The workspace that the directory lies in. Take it before importing the library: its scan runs meanwhile."""
        early_scan = self._early_scan
        from cleargraph.workspace import Workspace

        return Workspace(self.directory, progress=self.progress, _early_scan=early_scan)

    @cached_property
    def _early_scan(self) -> EarlyScan | None:
        from cleargraph_loaders.tree.early import EarlyScan

        tree = self._nearest_tree() if self._own_process else None
        return EarlyScan(tree) if tree else None

    def _nearest_tree(self) -> Path | None:
        start = self.directory.resolve()
        return next((folder / "clear" for folder in (start, *start.parents) if (folder / "clear").is_dir()), None)

    @property
    def workspace_or_new(self) -> Workspace:
        """The workspace, or an empty one in the directory if it lies in none."""
        if not self._nearest_tree():
            (self.directory / "clear").mkdir(parents=True)
        return self.workspace

    def close(self) -> None:
        """End any progress bar, and let go of the server."""
        for name in ("progress", "workspace", "_early_scan"):
            if part := self.__dict__.get(name):
                part.close()


def printable(text: str) -> str:
    """Text that stays text on a terminal. Line breaks and tabs are kept."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(text: str = "", **style: Any) -> None:
    """Write a line of the result."""
    click.secho(printable(text), **style)


def warn(text: str) -> None:
    """Write a line that is not part of the result."""
    click.echo(printable(text), err=True)


def say_json(value: Any, one_line: bool = False) -> None:
    """Write a result, a list of results or plain data as JSON."""
    from cleargraph_loaders.meaning.values import to_json

    text = to_json(value, indent=2 if sys.stdout.isatty() and not one_line else None, default=_plain)
    click.echo(_UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text) if sys.stdout.isatty() else text)


def _plain(value: Any) -> Any:
    return value.isoformat() if hasattr(value, "isoformat") else value.model_dump()


def report(result: T, format: str, as_text: Callable[[T], None], ok: bool = True) -> None:
    """Write a result in the chosen format, and end with the exit status that goes with it."""
    if format == "json":
        say_json(result)
    else:
        as_text(result)
    if not ok:
        raise click.exceptions.Exit(NEEDS_ATTENTION)


def capped(things: Iterable[T], say_one: Callable[[T], None]) -> None:
    """List the first few of many things, and count the rest."""
    listed = list(things)
    for thing in listed[:MOST_LISTED]:
        say_one(thing)
    if len(listed) > MOST_LISTED:
        say(f"  ... and {len(listed) - MOST_LISTED:,} more (--format json lists all)")


def is_interactive() -> bool:
    """Whether a person is there to answer a question."""
    return sys.stdin.isatty() and sys.stderr.isatty()
