"""Markdown, short enough for a job's summary or a comment on a pull request."""

import re
from collections.abc import Sequence
from string import Formatter

from cleargraph.validation.reports.text import idle, visible
from cleargraph.validation.results import Known, ValidationResult
from cleargraph_loaders.messages import Message

MOST_PER_RULE = 20
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#!$]")


def render(result: ValidationResult, prefix: str) -> str:
    """Whatever comes from the ontology is code, in which no link, mention or tag is live."""
    title = Message("Validation passed") if result.ok else Message("Validation failed")
    blocks = [f"## {title}{f': {_code(result.job)}' if result.job else ''}", result.summary]
    for failure in result.failures:
        blocks += [f"### {_prose(Message('The rule {code} failed', code=failure.code))}", _prose(failure.message)]
    new = set(result.new or ())
    for findings in result.by_rule():
        entries = [
            f"- {_code(prefix + f.place)}{' **' + Message('new') + '**' if f.key in new else ''}: "
            f"{_prose(f.message)} {_prose(f.remedy)}"
            for f in findings[:MOST_PER_RULE]
        ]
        blocks += [
            f"### {findings[0].severity}: {_code(findings[0].code)} ({len(findings):,})",
            _list(entries, findings),
        ]
    for title, fixed in (
        (Message("Fixed"), result.fixed),
        (Message("Fixed, and still in the baseline"), result.fixed_in_baseline),
    ):
        entries = [
            f"- {_code(prefix + old.path)}: {_code(f'{old.code}: {old.message}')}" for old in fixed[:MOST_PER_RULE]
        ]
        blocks += [f"### {title} ({len(fixed):,})", _list(entries, fixed)] if fixed else []
    blocks += [_prose(idle(rule)) for rule in result.idle_rules]
    return "\n\n".join(blocks) + "\n"


def _list(entries: list[str], of: Sequence[Known]) -> str:
    more = len(of) - len(entries)
    return "\n".join(entries + ([f"- {Message('and {count:,} more', count=more)}"] if more else []))


def _prose(text: str) -> str:
    """A message's own words are escaped, and its parameters become code."""
    if not isinstance(text, Message):
        return _code(text)
    parts = []
    for words, name, spec, _ in Formatter().parse(text.template):
        parts.append(_MARKUP.sub(r"\\\g<0>", visible(words).replace("\n", " ")))
        if name is not None:
            value = text.params[name]
            code = _prose(value) if isinstance(value, str) else format(value, spec or "")
            # Two spans side by side would run together.
            parts.append(f" {code}" if parts[-2:-1] and not parts[-1] else code)
    return "".join(parts)


def _code(text: str) -> str:
    text = visible(text).replace("\n", " ")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text or not text else ""
    return f"{fence}{padding}{text}{padding}{fence}"
