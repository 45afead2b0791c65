"""What a change does: the findings that the files have after it, and did not have before."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePath

from cleargraph.errors import InvalidRequest
from cleargraph.sync.survey import Overlay
from cleargraph.validation.file_rules import REMOVAL
from cleargraph.validation.findings import Findings
from cleargraph.validation.inspection import Inspection, Inspector
from cleargraph.validation.revisions import at_revision
from cleargraph.validation.source import Source
from cleargraph_loaders.kinds.catalogue import kind_at
from cleargraph_loaders.kinds.item import Key, key_of
from cleargraph_loaders.meaning.values import Document, as_object, to_json, trim
from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Problem, Unloadable
from cleargraph_loaders.tree.layout import FOLDERS
from cleargraph_loaders.tree.names import is_safe_path
from cleargraph_loaders.tree.scan import read

Changes = Mapping[str, Document | str | bytes | None]


def since(inspector: Inspector, ref: str) -> tuple[Inspection, Inspection]:
    """The inspections of a git revision and of the files."""
    site = inspector.syncer.site
    earlier = at_revision(site.root, ref)
    after = inspector.inspect()
    before = inspector.inspect(earlier.overlay, earlier.exists(inspector.exists))
    return before, _with_removals(after, inspector, earlier.overlay, _on_disk(site.clear, earlier.overlay))


def proposed(inspector: Inspector, changes: Changes) -> tuple[Inspection, Inspection]:
    """The inspections of the files, and of the files as they would be."""
    site = inspector.syncer.site
    overlay = {item_path(site.root, path): as_bytes(content) for path, content in changes.items()}
    before, after = inspector.inspect(), inspector.inspect(overlay)
    return before, _with_removals(after, inspector, _on_disk(site.clear, overlay), overlay)


def item_path(root: Path, given: str | os.PathLike[str]) -> str:
    """The path below `clear/`, of one that is absolute or begins at the workspace's folder or at `clear/`."""
    path = PurePath(given)
    if path.is_absolute() and (real := Path(path.parent).resolve() / path.name).is_relative_to(root / "clear"):
        path = real.relative_to(root)
    name = path.as_posix().removeprefix("clear/")
    if not (kind_at(name) and is_safe_path(name)):
        folders = ", ".join(f"clear/{folder}" for folder in FOLDERS)
        message = Message(
            "{path} is no item's file. Those are .json files in {folders}.", path=str(given), folders=folders
        )
        raise InvalidRequest(message)
    return name


def as_bytes(content: Document | str | bytes | None) -> bytes | None:
    """A file's content, however it was given."""
    if content is None or isinstance(content, bytes):
        return content
    try:
        return (content if isinstance(content, str) else to_json(content, indent=2) + "\n").encode(
            errors="surrogatepass"
        )
    except (TypeError, ValueError) as error:
        raise InvalidRequest(Message("The content is not JSON: {cause}.", cause=str(error))) from error


def _on_disk(clear: Path, paths: Overlay) -> dict[str, bytes | None]:
    contents: dict[str, bytes | None] = {}
    for path in paths:
        try:
            contents[path] = read(clear, path)
        except Unloadable:
            contents[path] = b""
    return contents


def _with_removals(after: Inspection, inspector: Inspector, old: Overlay, new: Overlay) -> Inspection:
    """A term that was moved, or renamed with its iri, is still there."""
    if not (rule := inspector.job.rules.get(REMOVAL)):
        return after
    staying = {name for key, iri, _ in _terms(new) for name in (key, iri)}
    findings, terms = Findings(), list(_terms(old))
    for key, iri, path in terms:
        if iri and key not in staying and iri not in staying:
            message = Message("It was removed, but others may know it as {iri}.", iri=iri)
            findings.add_problem(rule, key, Source(path, None), Problem(rule.code, message, "/iri"))
    removals = [finding for finding in findings.sorted() if inspector.job.covers(finding.path)]
    together = sorted(after.findings + removals, key=lambda finding: finding.path)
    return replace(after, findings=together, checked=after.checked | {REMOVAL: len(terms)})


def _terms(files: Overlay) -> Iterator[tuple[Key, str, str]]:
    for path, data in files.items():
        if data is not None and (kind := kind_at(path)) and kind.space == "term":
            document = as_object(Source(path, data).document)
            yield key_of(kind.name, kind.identify(path, document)), trim(document.get("iri")), path
