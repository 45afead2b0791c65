"""SARIF 2.1.0, for code scanning and for editors."""

from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from cleargraph.validation.reports.text import idle, visible
from cleargraph.validation.results import Finding, ValidationResult
from cleargraph_loaders.meaning.values import to_json

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}


def render(result: ValidationResult, prefix: str) -> str:
    """A rule that failed is a notification, and makes the run unsuccessful."""
    rules = [
        {
            "id": rule.code,
            "shortDescription": _message(rule.about),
            "defaultConfiguration": {"level": _LEVELS[rule.severity]},
            "properties": {"tags": [rule.pack], "checked": result.checked.get(rule.code, 0)},
        }
        for rule in result.rules
    ]
    notifications = [
        {"level": "error", "message": _message(failure.message), "associatedRule": {"id": failure.code}}
        | ({"locations": [_location(prefix + failure.path, failure.line)]} if failure.path else {})
        for failure in result.failures
    ]
    notifications += [
        {"level": "warning", "message": _message(idle(rule)), "associatedRule": {"id": rule.code}}
        for rule in result.idle_rules
    ]
    new = None if result.new is None else set(result.new)
    run = {
        "tool": {"driver": {"name": "cleargraph", "version": version("cleargraph"), "rules": rules}},
        # Code scanning keeps uploads apart by this, and would otherwise let one job close another's alerts.
        "automationDetails": {"id": f"cleargraph/{prefix}{result.job or 'default'}/"},
        "invocations": [{"executionSuccessful": not result.failures, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, prefix, new) for finding in result.findings],
    }
    return to_json({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _result(finding: Finding, prefix: str, new: set[str] | None) -> dict[str, Any]:
    return {
        "ruleId": finding.code,
        "level": _LEVELS[finding.severity],
        "message": _message(f"{finding.message} {finding.remedy}"),
        "locations": [_location(prefix + finding.path, finding.line, finding.column)],
        "partialFingerprints": {"cleargraph/v1": finding.key},
        "properties": {"id": finding.id, "pointer": finding.pointer, "reason": finding.reason},
    } | ({} if new is None else {"baselineState": "new" if finding.key in new else "unchanged"})


def _location(path: str, line: int | None, column: int | None = None) -> dict[str, Any]:
    region = {"startLine": line or 1} | ({"startColumn": column} if column else {})
    return {"physicalLocation": {"artifactLocation": {"uri": quote(path, errors="replace")}, "region": region}}


def _message(text: str) -> dict[str, str]:
    """Even in plain text, braces are placeholders and [text](target) is a link."""
    text = visible(text).replace("{", "{{").replace("}", "}}")
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text}
