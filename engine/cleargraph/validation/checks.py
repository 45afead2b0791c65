"""`Workspace.checks`: rules, the baseline, and checks before writing."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cleargraph.errors import InvalidRequest, Refused
from cleargraph.graph.statements import FOLDER
from cleargraph.site import Site
from cleargraph.validation.catalogue import CHECKS, all_rules, rule_named
from cleargraph.validation.comparing import as_bytes, item_path
from cleargraph.validation.jobs import load_job
from cleargraph.validation.results import (
    BaselineUpdate,
    Explanation,
    Impact,
    RuleInfo,
    RuleTest,
    RuleTests,
    ValidationResult,
)
from cleargraph.validation.rules import CODE
from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Unloadable
from cleargraph_loaders.tree.names import is_device_name
from cleargraph_loaders.tree.scan import read

if TYPE_CHECKING:
    from cleargraph.validation.reports import Format
    from cleargraph_loaders.meaning.values import Document


class Checks:
    """`rules`, `explain`, `new_rule`, `check`, `check_content` and `report` need no server."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def rules(self, job: str | None = None) -> list[RuleInfo]:
        """Every rule, with the severity that a job gives it."""
        chosen = load_job(self._site.root, job)
        return [chosen.describe(rule) for rule in all_rules(self._site.root).values()]

    def explain(self, code: str, job: str | None = None) -> Explanation:
        """What a rule checks, what it says, and its Cypher."""
        chosen, rule = load_job(self._site.root, job), rule_named(all_rules(self._site.root), code)
        return Explanation(
            **dict(chosen.describe(rule)),
            messages=rule.messages,
            parameters=chosen.rules.get(code, rule).parameters,
            cypher=rule.body or None,
        )

    def new_rule(self, code: str) -> list[str]:
        """Write an example rule and its fixtures, and return their paths."""
        if not CODE.fullmatch(code) or is_device_name(code) or code == "baseline":
            message = Message('"{code}" cannot name a rule. Use 2 to 60 of a-z, 0-9 and _, a letter first.', code=code)
            raise InvalidRequest(message)
        root, paths = self._site.root, {ending: f"{CHECKS}/{code}.{ending}" for ending in ("cypher", "json")}
        if code in all_rules(root) or any((root / path).exists() for path in paths.values()):
            raise Refused(Message("The name {code} is taken. Choose another.", code=code))
        (root / CHECKS).mkdir(exist_ok=True)
        for ending, path in paths.items():
            (root / path).write_bytes(FOLDER.joinpath("validation", f"new_rule.{ending}").read_bytes())
        return list(paths.values())

    def test(self, codes: Sequence[str] = ()) -> RuleTests:
        """Run rules on their fixtures, in a server of their own. Without codes, the workspace's own rules."""
        from cleargraph.validation.fixtures import fixtures_of, scratch_site, try_rule

        root, rules = self._site.root, all_rules(self._site.root)
        chosen = [rule_named(rules, code) for code in codes] or [rule for rule in rules.values() if rule.path]
        if not chosen:
            raise InvalidRequest(Message("There are no rules under checks/. Start one with `cleargraph rules new`."))
        seconds, fixtures = load_job(root).time_limit, [fixtures_of(root, rule) for rule in chosen]
        with scratch_site(self._site) as scratch:
            tests = [
                try_rule(scratch, rule, given, seconds)
                if given
                else RuleTest(code=rule.code, faults=[Message("It has no {code}.json beside it.", code=rule.code)])
                for rule, given in zip(chosen, fixtures, strict=True)
            ]
        return RuleTests(tests=tests)

    def baseline(self, job: str | None = None, *, reason: str | None = None, prune: bool = False) -> BaselineUpdate:
        """Accept a job's findings, and drop the entries that are fixed. `prune` only drops."""
        from cleargraph.validation.operations import update_baseline

        return update_baseline(self._site, job, reason, prune)

    def check(self, *paths: str | os.PathLike[str]) -> ValidationResult:
        """Check files, each by itself. A relative path begins at the workspace's folder or at `clear/`."""
        from cleargraph.validation.write_time import check_files

        files = {}
        for path in (item_path(self._site.root, given) for given in paths):
            try:
                data = read(self._site.clear, path)
            except Unloadable as error:
                cause = error.problems[0].message
                raise InvalidRequest(Message("clear/{path}: {cause}", path=path, cause=cause)) from error
            if data is None:
                raise InvalidRequest(Message("There is no file clear/{path}.", path=path))
            files[path] = data
        return check_files(files)

    def check_content(self, path: str | os.PathLike[str], content: Document | str | bytes) -> ValidationResult:
        """Check what is about to be written to a path."""
        from cleargraph.validation.write_time import check_files

        return check_files({item_path(self._site.root, path): as_bytes(content) or b""})

    def impact(self, id: str) -> Impact:
        """The items that depend on one, facts included."""
        from cleargraph.validation.impact import impact

        return impact(self._site, id)

    def report(self, result: ValidationResult, format: Format) -> str:
        """A result as the text of a report."""
        from cleargraph.validation.reports import render

        return render(result, format, self._site.root)
