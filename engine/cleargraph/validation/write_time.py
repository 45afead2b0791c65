"""The check of one file by itself, before it is written or committed. It needs no server."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from cleargraph.graph.rule_rows import Hit
from cleargraph.validation.catalogue import built_in
from cleargraph.validation.findings import Findings
from cleargraph.validation.results import ValidationResult
from cleargraph.validation.source import Source
from cleargraph_loaders.kinds.catalogue import load
from cleargraph_loaders.kinds.item import Item, Version
from cleargraph_loaders.meaning.values import as_object, trim
from cleargraph_loaders.problems import Unloadable

_CODES = (
    *("file_unreadable", "file_invalid", "duplicate_key", "property_clash"),
    *("label_missing", "gloss_missing", "source_missing"),
)


def check_files(files: Mapping[str, bytes]) -> ValidationResult:
    """An incomplete item can be synced, but should not be written: here every fault is an error."""
    rules = {code: replace(built_in()[code], severity="error") for code in _CODES}
    findings = Findings()
    for path, data in files.items():
        source = Source(path, data)
        try:
            item, problems = load(Version(path, data))
        except Unloadable as error:
            item, problems = None, list(error.problems)
        for problem in problems:
            findings.add_problem(rules[problem.code], item.key if item else None, source, problem)
        for code, hit in _omissions(item) if item and item.kind.editable else ():
            findings.add_hits(rules[code], [hit], {hit.key: source})
    return ValidationResult(findings=findings.sorted(), checked=dict.fromkeys(rules, len(files)))


def _omissions(item: Item) -> Iterator[tuple[str, Hit]]:
    """What the rules of the same names find in the graph."""
    document, key = item.document, item.key
    if not trim(document.get("label")):
        yield "label_missing", Hit(key, "/label", {})
    if item.kind.name == "concept" and not trim(document.get("gloss")):
        yield "gloss_missing", Hit(key, "/gloss", {})
    if item.kind.name != "entity":
        return
    if not trim(document.get("basis")):
        yield "source_missing", Hit(key, "/basis", {"reason": "basis"})
    if not _is_source(document.get("provenance")):
        yield "source_missing", Hit(key, "/provenance", {"reason": "provenance"})
    for index, edge in enumerate(document.get("relations", ())):
        if not _is_source(edge.get("evidence")):
            detail = {"reason": "evidence", "predicate": trim(edge["predicate"])}
            yield "source_missing", Hit(key, f"/relations/{index}/evidence", detail)


def _is_source(value: object) -> bool:
    return all(trim(as_object(value).get(name)) for name in ("kind", "ref"))
