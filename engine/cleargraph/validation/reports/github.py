"""Workflow commands, which GitHub Actions shows on the lines of a pull request."""

from cleargraph.validation.reports.text import idle, visible
from cleargraph.validation.results import ValidationResult

_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}


def render(result: ValidationResult, prefix: str) -> str:
    """GitHub shows only the first few of each level, so failed rules and new findings come first."""
    lines = [
        _command(
            "error", failure.message, file=failure.path and prefix + failure.path, line=failure.line, title=failure.code
        )
        for failure in result.failures
    ]
    new = set(result.new or ())
    lines += [
        _command(
            _LEVELS[f.severity],
            f"{f.message}\n{f.remedy}",
            file=prefix + f.path,
            line=f.line,
            col=f.column,
            title=f.code,
        )
        for f in sorted(result.findings, key=lambda finding: finding.key not in new)
    ]
    lines += [
        _command("warning", idle(rule), file=f"{prefix}{rule.path}", title=rule.code) for rule in result.idle_rules
    ]
    return "".join(f"{line}\n" for line in [*lines, result.summary])


def _command(level: str, text: str, **properties: str | int | None) -> str:
    given = {
        name: _escaped(str(value)).replace(":", "%3A").replace(",", "%2C")
        for name, value in properties.items()
        if value
    }
    return f"::{level} {','.join(f'{name}={value}' for name, value in given.items())}::{_escaped(text)}"


def _escaped(text: str) -> str:
    return visible(text).replace("%", "%25").replace("\n", "%0A")
