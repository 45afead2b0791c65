"""Testing a rule against the JSON file beside it, which holds a tree that passes and one that fails."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from cleargraph.errors import InvalidRequest
from cleargraph.graph.statements import FOLDER
from cleargraph.site import Site
from cleargraph.sync.run import open_syncer
from cleargraph.validation.baseline import read_json
from cleargraph.validation.catalogue import built_in
from cleargraph.validation.comparing import as_bytes, item_path
from cleargraph.validation.file_rules import UNLOADED
from cleargraph.validation.inspection import Inspector
from cleargraph.validation.jobs import Job
from cleargraph.validation.results import Finding, RuleTest
from cleargraph.validation.rules import Rule
from cleargraph_loaders.messages import Message

_Files = dict[str, dict[str, Any] | str | None]


class Fixtures(msgspec.Struct, forbid_unknown_fields=True):
    """Files are by path below `clear/`."""

    passes: _Files
    fails: _Files
    given: _Files = {}
    """What both trees hold, unless they say otherwise."""
    finds: list[str] | None = None
    """Every finding in `fails`: its id, then its pointer and reason if it has them."""
    parameters: dict[str, Any] = {}
    exists: list[str] = []
    """The paths that the workspace is taken to have, outside `clear/`."""


def fixtures_of(root: Path, rule: Rule) -> Fixtures | None:
    """None if the rule has no such file."""
    if not rule.path:
        file = FOLDER.joinpath("rules", rule.pack, f"{rule.code}.json")
        return msgspec.json.decode(file.read_bytes(), type=Fixtures) if file.is_file() else None
    path = str(PurePosixPath(rule.path).with_suffix(".json"))
    if not (root / path).exists():
        return None
    document = read_json(root, path)
    try:
        fixtures = msgspec.convert(document, Fixtures)
        for name in (*fixtures.given, *fixtures.passes, *fixtures.fails):
            item_path(root, name)
    except (msgspec.ValidationError, InvalidRequest) as error:
        raise InvalidRequest(Message("{path} holds no fixtures: {cause}", path=path, cause=str(error))) from error
    return fixtures


def try_rule(scratch: Site, rule: Rule, fixtures: Fixtures, seconds: float) -> RuleTest:
    """`scratch` is an empty workspace with an empty graph. The trees are tried on it, and never stored."""
    rules = {code: built_in()[code] for code in UNLOADED}
    rules[rule.code] = replace(rule, parameters=rule.parameters | fixtures.parameters)
    faults: list[Message] = []
    with open_syncer(scratch) as syncer:
        for name, files in (("passes", fixtures.passes), ("fails", fixtures.fails)):
            overlay = {item_path(scratch.root, path): as_bytes(data) for path, data in (fixtures.given | files).items()}
            seen = Inspector(syncer, Job(rules, time_limit=seconds)).inspect(overlay, fixtures.exists.__contains__)
            if seen.failures:
                return RuleTest(code=rule.code, faults=[failure.message for failure in seen.failures])
            faults += [
                Message('In "{tree}", {path} cannot be loaded: {cause}', tree=name, path=f.path, cause=f.message)
                for f in seen.findings
                if f.code != rule.code
            ]
            if not seen.checked[rule.code]:
                faults.append(Message('It checked no items in "{tree}".', tree=name))
            found = [_summary(finding) for finding in seen.findings if finding.code == rule.code]
            faults += _differences(name, found, [] if name == "passes" else fixtures.finds)
    return RuleTest(code=rule.code, faults=faults)


@contextmanager
def scratch_site(site: Site) -> Iterator[Site]:
    """A workspace with a server of its own, so that no rule sees, and no trial locks, the real graph."""
    with tempfile.TemporaryDirectory(prefix="cleargraph-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        (folder / "clear").mkdir()
        scratch = Site(folder, replace(site.settings, home=folder / "home", outside=None), site.progress)
        try:
            yield scratch
        finally:
            scratch.close()
            scratch.server().stop()


def _summary(finding: Finding) -> str:
    return " ".join(filter(None, [finding.id, finding.pointer, finding.reason]))


def _differences(tree: str, found: list[str], expected: list[str] | None) -> Iterator[Message]:
    if not found and tree == "fails":
        yield Message('It found nothing in "fails".')
    elif expected is not None:
        for finding in (Counter(found) - Counter(expected)).elements():
            yield Message('In "{tree}" it found what it should not: {finding}', tree=tree, finding=finding)
        for finding in (Counter(expected) - Counter(found)).elements():
            yield Message('In "{tree}" it did not find: {finding}', tree=tree, finding=finding)
