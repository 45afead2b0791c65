"""Rows as a table, JSON, JSON Lines or CSV."""

from __future__ import annotations

import csv
import io
import shutil
import sys
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import click
from rich.cells import cell_len

from cleargraph.cli.cells import cell
from cleargraph.cli.shell import printable, say, say_json, warn
from cleargraph_loaders.meaning.values import is_number, to_json

Rows = Sequence[dict[str, Any]]
MOST_ON_TERMINAL = 1000
_LONGEST_ON_TERMINAL = 2000
_GAP = "  "
_NARROWEST = 12
_MOST_PADDED = 80
# A spreadsheet runs a cell that begins with one of these.
_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def say_rows(columns: Sequence[str], rows: Rows, format: str) -> None:
    """Write rows in one of `query`'s formats."""
    if format == "json":
        say_json(rows)
    elif format == "jsonl":
        click.echo("".join(f"{to_json(row)}\n" for row in rows), nl=False)
    elif columns and format == "csv":
        _say_csv(columns, rows)
    elif columns:
        say_table(columns, rows)


def say_table(columns: Sequence[str], rows: Rows) -> None:
    """On a terminal the table fits the window. Anywhere else each row is one line, and nothing is cut."""
    terminal = sys.stdout.isatty()
    shown = rows[:MOST_ON_TERMINAL] if terminal else rows
    grid = [[cell(name) for name in columns], *([cell(row[name]) for name in columns] for row in shown)]
    if terminal:
        grid = [[_cut(text) for text in line] for line in grid]
    widths = [max(map(cell_len, texts)) for texts in zip(*grid, strict=True)]
    numeric = [bool(shown) and all(is_number(row[name]) or row[name] is None for row in shown) for name in columns]
    room = shutil.get_terminal_size().columns - len(_GAP) * (len(columns) - 1)
    if not terminal or sum(widths) <= room:
        # One long value would otherwise pad every row to its length.
        _say_grid(grid, widths if terminal else [min(width, _MOST_PADDED) for width in widths], numeric)
    elif sum(min(width, _NARROWEST) for width in widths) <= room:
        _say_wrapped(grid, _shares(widths, room), numeric)
    else:
        for line in grid[1:]:
            say_pairs(list(zip(grid[0], line, strict=True)))
            say()
    if len(shown) < len(rows):
        warn(f"Only the first {len(shown):,} rows are shown. A pipe, a file or --format gets them all.")


def say_pairs(pairs: Sequence[tuple[str, str]], indent: str = "") -> None:
    """Names and values in two columns. On a terminal, long values wrap within theirs."""
    width = max((cell_len(name) for name, _ in pairs), default=0)
    room = shutil.get_terminal_size().columns - len(indent) - width - len(_GAP)
    for name, text in pairs:
        lines = _wrap(text, room) if sys.stdout.isatty() and _NARROWEST <= room < cell_len(text) else [text]
        for index, line in enumerate(lines):
            say(f"{indent}{_padded('' if index else name, width, False)}{_GAP}{line}".rstrip())


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_ON_TERMINAL else f"{text[:_LONGEST_ON_TERMINAL]}… ({len(text):,} characters)"


def _shares(widths: Sequence[int], room: int) -> list[int]:
    """Narrow columns keep their width, and the wide ones share the rest."""
    most = max(most for most in range(1, room + 1) if sum(min(width, most) for width in widths) <= room)
    return [min(width, most) for width in widths]


def _wrap(text: str, width: int) -> list[str]:
    from rich.console import Console
    from rich.text import Text

    return [line.plain.rstrip() for line in Text(text).wrap(Console(width=width), width, overflow="fold")]


def _padded(text: str, width: int, right: bool) -> str:
    space = " " * (width - cell_len(text))
    return space + text if right else text + space


def _line(texts: Sequence[str], widths: Sequence[int], numeric: Sequence[bool]) -> str:
    return _GAP.join(map(_padded, texts, widths, numeric)).rstrip()


def _say_grid(grid: Sequence[Sequence[str]], widths: Sequence[int], numeric: Sequence[bool], heading: int = 1) -> None:
    say("\n".join(_line(texts, widths, numeric) for texts in grid[:heading]), bold=True)
    rule = _GAP.join("-" * width for width in widths)
    click.echo("\n".join([rule, *(_line(texts, widths, numeric) for texts in grid[heading:])]))


def _say_wrapped(grid: Sequence[Sequence[str]], widths: Sequence[int], numeric: Sequence[bool]) -> None:
    def lines(texts: Sequence[str]) -> list[tuple[str, ...]]:
        cells = (_wrap(t, width) if cell_len(t) > width else [t] for t, width in zip(texts, widths, strict=True))
        return list(zip_longest(*cells, fillvalue=""))

    _say_grid([line for texts in grid for line in lines(texts)], widths, numeric, heading=len(lines(grid[0])))


def _say_csv(columns: Sequence[str], rows: Rows) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([map(_field, columns), *(map(_field, row.values()) for row in rows)])
    if sys.stdout.isatty():
        click.echo(printable(text.getvalue().replace("\r\n", "\n")), nl=False)
    else:
        # As bytes, since Windows would turn each CRLF into CRCRLF.
        click.echo(text.getvalue().encode(errors="backslashreplace"), nl=False)


def _field(value: Any) -> str:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(_FORMULA) or value.startswith(("\t", "\r")) else value
    return "" if value is None else to_json(value)
