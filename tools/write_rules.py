"""Writes docs/rules.md from the rules' headers: `python tools/write_rules.py`."""

from pathlib import Path

from cleargraph.validation.catalogue import PACKS, built_in
from cleargraph.validation.rules import Rule

PAGE = Path(__file__).parents[1] / "docs" / "rules.md"
_OPENING = """# Rules

<!-- Written by tools/write_rules.py. Change the rules' headers, not this page. -->

The rules that ship with cleargraph. [Validation](validation.md) says how to run them, change their severities and
write your own. `cleargraph rules explain CODE` also shows a rule's Cypher."""
_PACKS = {
    "core": "The checks of the file format. This pack runs by default.",
    "clearai": "What cleargraph loads and ClearAI would not. ClearAI 0.5.8 and later also ignores every fact, lesson\n"
    "and negative result that it did not write itself, which no rule can see.",
    "quality": "Habits that keep a vocabulary usable, after the checks of ROBOT's `report`.",
}


def page() -> str:
    """The whole text."""
    blocks = [_OPENING]
    for pack in PACKS:
        rules = [rule for rule in built_in().values() if rule.pack == pack]
        rows = [(f"[`{rule.code}`](#{rule.code})", rule.severity, rule.for_each) for rule in rules]
        blocks += [f"## {pack}", _PACKS[pack], _table(("Code", "Severity", "For each"), rows)]
        blocks += [block for rule in rules for block in _section(rule)]
    return "\n\n".join(blocks) + "\n"


def _section(rule: Rule) -> list[str]:
    messages = [(f"`{reason}`", _plain(problem), _plain(remedy)) for reason, problem, remedy in rule.messages]
    blocks = [f"### {rule.code}", rule.about]
    if len(messages) == 1:
        _, problem, remedy = messages[0]
        return [*blocks, (f"- Problem: {problem}\n" if problem else "") + f"- Remedy: {remedy}"]
    if len(rule.remedies) == 1:
        return [*blocks, _table(("Reason", "Problem"), [row[:2] for row in messages]), f"Remedy: {messages[0][2]}"]
    return [*blocks, _table(("Reason", "Problem", "Remedy"), messages)]


def _plain(template: str) -> str:
    return template.replace("{{", "{").replace("}}", "}")


def _table(heads: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
