"""What `show` and `tree` found, as text."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from cleargraph.cli.cells import cell
from cleargraph.cli.shell import say, warn
from cleargraph.cli.tables import say_pairs
from cleargraph.find.results import Details, Knowledge, Line, Neighbour, Outline, Some, Statement

T = TypeVar("T")
Pairs = list[tuple[str, str]]
_MARKS = {"missing": "no file", "cycle": "cycle", "repeated": "also listed elsewhere"}
_LONGEST_JSON = 120
_HIERARCHY = {"entity": ("Part of", "Parts")}


def say_details(item: Details) -> None:
    """Section by section. Empty ones are left out."""
    say(cell(f"{item.kind} {item.id}"), bold=True)
    pairs = [("file", cell(item.path))] if item.path else []
    first = [name for name in ("label", "gloss", "text", "statement") if name in item.properties]
    for name in dict.fromkeys([*first, *item.properties]):
        if name != "id" and item.properties[name] != []:
            text = cell(item.properties[name])
            # A long history would bury the rest, and the file has it in a more readable form.
            cut = name.endswith("_json") and len(text) > _LONGEST_JSON
            pairs.append((cell(name), f"{text[:_LONGEST_JSON]}…" if cut else text))
    say_pairs(pairs, "  ")
    above, below = _HIERARCHY.get(item.kind, ("Parents", "Children"))
    _section(above, item.parents.total, _listed(item.parents, _relative))
    _section(below, item.children.total, _listed(item.children, _relative))
    for title, groups in (("Edges out", item.edges_out), ("Edges in", item.edges_in)):
        pairs = [pair for type, group in groups.items() for pair in _edges(type, group)]
        _section(title, sum(group.total for group in groups.values()), pairs)
    statements = _listed(item.statements, lambda statement: [(cell(statement.subject), _predication(statement))])
    _section("Asserts" if item.kind == "fact" else "Used by", item.statements.total, statements)
    for title, known in (("Facts", item.facts), ("Lessons", item.lessons), ("Negative results", item.negatives)):
        _section(title, known.total, _listed(known, _knowledge))


def _section(title: str, total: int, pairs: Pairs) -> None:
    if total:
        say(f"\n{title} ({total:,})", bold=True)
        say_pairs(pairs, "  ")


def _listed(some: Some[T], pairs: Callable[[T], Pairs]) -> Pairs:
    rest = some.total - len(some.first)
    return [*(pair for thing in some.first for pair in pairs(thing)), *([("", _more(rest))] if rest else [])]


def _more(count: int) -> str:
    return f"... {count:,} more"


def _relative(end: Neighbour) -> Pairs:
    return [(cell(end.id), "(no file)" if end.kind == "missing" else cell(end.label or ""))]


def _edges(type: str, group: Some[Neighbour]) -> Pairs:
    def text(end: Neighbour) -> str:
        return _quantity(end) if end.kind == "value" else "  ".join(_relative(end)[0]).rstrip()

    return _listed(group, lambda end: [(cell(type), text(end))])


def _quantity(holder: Neighbour | Statement) -> str:
    return f"{cell(holder.value)} {cell(holder.unit or '')}".rstrip()


def _predication(statement: Statement) -> str:
    return f"{cell(statement.predicate)} {cell(statement.object) if statement.object else _quantity(statement)}"


def _knowledge(item: Knowledge) -> Pairs:
    assertions = [("", f"  {cell(assertion.subject)} {_predication(assertion)}") for assertion in item.assertions]
    return [(cell(item.id), cell(f"[{item.status}] {item.text}")), *assertions]


def say_outline(outline: Outline) -> None:
    """With the lines that `tree` draws."""
    if not outline.lines:
        warn("There is nothing to show.")
        return
    rows = _rows(outline)
    # Going upwards tells whether anything follows at each level.
    follows: list[bool] = []
    drawn = []
    for depth, text in reversed(rows):
        follows = [*follows, *[False] * (depth + 1 - len(follows))][: depth + 1]
        stems = "".join("│  " if more else "   " for more in follows[1:depth])
        drawn.append(stems + (("├─ " if follows[depth] else "└─ ") if depth else "") + text)
        follows[depth] = True
    say("\n".join(reversed(drawn)))


def _rows(outline: Outline) -> list[tuple[int, str]]:
    """Each line's depth and text, and a count after each list that was cut short."""
    rows: list[tuple[int, str]] = []
    cut: list[tuple[int, int]] = [(0, outline.hidden)] if outline.hidden else []
    kind = outline.lines[0].kind
    for line, following in zip(outline.lines, [*outline.lines[1:], None], strict=True):
        while cut and cut[-1][0] > line.depth:
            depth, count = cut.pop()
            rows.append((depth, _more(count)))
        opened = following is not None and following.depth > line.depth
        rows.append((line.depth, _name(line, kind) + (f"  (+{line.hidden:,})" if line.hidden and not opened else "")))
        if line.hidden and opened:
            cut.append((line.depth + 1, line.hidden))
    return rows + [(depth, _more(count)) for depth, count in reversed(cut)]


def _name(line: Line, kind: str) -> str:
    mark = _MARKS[line.mark] if line.mark else line.kind if line.kind != kind else None
    return "  ".join(cell(part) for part in (line.id, line.label, mark and f"({mark})") if part)
