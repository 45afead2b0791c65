"""One HTML page that needs nothing else. It is built as a tree, so no text can become markup."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from cleargraph.validation.reports.text import idle, visible
from cleargraph.validation.results import Finding, Known, ValidationResult
from cleargraph_loaders.messages import Message

MOST_OPEN = 20
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
details { border-left: 4px solid var(--tone, #888); margin: 1rem 0; padding: 0 1rem }
summary { cursor: pointer; font-weight: 600 }
article { margin: 1rem 0 }
p { margin: .25rem 0 }
pre { background: #8882; margin: .25rem 0; overflow-x: auto; padding: .4rem .6rem }
th, td { padding: .1rem 1rem .1rem 0; text-align: left; vertical-align: top }
td:not(:last-child) { white-space: nowrap }
mark { border-radius: 3px; margin-left: .5rem; padding: 0 .3rem }
.error { --tone: #d33 } .warning { --tone: #d90 } .info { --tone: #39c } .fixed { --tone: #2a5 }
"""


def render(result: ValidationResult, prefix: str) -> str:
    """Every finding is there. Long groups begin folded."""
    title = Message("Validation passed") if result.ok else Message("Validation failed")
    heading = f"{title}: {result.job}" if result.job else title
    page = Element("html", lang="en")
    head, body = SubElement(page, "head"), SubElement(page, "body")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    policy = {"http-equiv": "Content-Security-Policy", "content": "default-src 'none'; style-src 'unsafe-inline'"}
    SubElement(head, "meta", policy)
    _add(head, "title", heading)
    _add(head, "style", _STYLE)
    _add(body, "h1", heading)
    _add(body, "p", result.summary)
    for failure in result.failures:
        _add(_group(body, Message("The rule {code} failed", code=failure.code), "error", True), "pre", failure.message)
    for rule in result.idle_rules:
        _add(body, "p", idle(rule))
    new = set(result.new or ())
    for findings in result.by_rule():
        severity = findings[0].severity
        group = _group(
            body, f"{severity}: {findings[0].code} ({len(findings):,})", severity, len(findings) <= MOST_OPEN
        )
        for finding in findings:
            _add_finding(SubElement(group, "article"), finding, prefix, finding.key in new)
    _add_fixed(body, Message("Fixed"), result.fixed, prefix)
    _add_fixed(body, Message("Fixed, and still in the baseline"), result.fixed_in_baseline, prefix)
    table = SubElement(_group(body, Message("Rules that ran"), "", False), "table")
    rows = [
        (rule.code, f"{result.checked[rule.code]:,}", rule.about)
        for rule in result.rules
        if rule.code in result.checked
    ]
    for index, cells in enumerate([(Message("Rule"), Message("Items"), Message("What it checks")), *rows]):
        row = SubElement(table, "tr")
        for cell in cells:
            _add(row, "td" if index else "th", cell)
    return f"<!DOCTYPE html>\n{tostring(page, encoding='unicode', method='html')}\n"


def _add_finding(article: Element, finding: Finding, prefix: str, new: bool) -> None:
    _add(article, "code", f"{prefix}{finding.place} {finding.pointer}".rstrip())
    if new:
        _add(article, "mark", Message("new"))
    _add(article, "p", finding.message)
    if finding.excerpt and (line := finding.excerpt[0].strip()) != "{":
        _add(article, "pre", line)
    _add(article, "p", Message("Remedy: {remedy}", remedy=finding.remedy))


def _add_fixed(body: Element, title: Message, fixed: Sequence[Known], prefix: str) -> None:
    if fixed:
        group = _group(body, f"{title} ({len(fixed):,})", "fixed", len(fixed) <= MOST_OPEN)
        for old in fixed:
            _add(group, "p", f"{prefix}{old.path} {old.code}: {old.message}")


def _group(parent: Element, title: str, tone: str, unfolded: bool) -> Element:
    group = SubElement(parent, "details", {"class": tone} | ({"open": ""} if unfolded else {}))
    _add(group, "summary", title)
    return group


def _add(parent: Element, tag: str, text: str) -> Element:
    element = SubElement(parent, tag)
    element.text = visible(text)
    return element
