"""Every finding for one state of the files: as they are, or as they would be with an overlay."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from cleargraph.graph.books import Books
from cleargraph.graph.connection import Transaction
from cleargraph.graph.head import read_head
from cleargraph.graph.rule_rows import Hit
from cleargraph.sync.run import Syncer
from cleargraph.sync.survey import Overlay, Survey
from cleargraph.validation.asking import ask
from cleargraph.validation.file_rules import REMOVAL
from cleargraph.validation.findings import Findings
from cleargraph.validation.head_start import HeadStart
from cleargraph.validation.jobs import Job
from cleargraph.validation.memory import Memory
from cleargraph.validation.results import Failure, Finding
from cleargraph.validation.rules import Rule
from cleargraph.validation.running import RuleFailed, Runner
from cleargraph.validation.source import Source
from cleargraph.view import on_local_state
from cleargraph_loaders.kinds.catalogue import kind_of
from cleargraph_loaders.kinds.item import Key, Version, split_key
from cleargraph_loaders.meaning.values import as_list
from cleargraph_loaders.messages import Message


@dataclass
class Inspection:
    """The findings are those within the job's paths."""

    findings: list[Finding]
    checked: dict[str, int]
    failures: list[Failure]
    rechecked: int | None
    unreadable: set[str]
    """The ids whose files could not be checked."""
    notices: list[Message] = field(default_factory=list)


@dataclass
class Inspector:
    """One job in one locked workspace."""

    syncer: Syncer
    job: Job
    memory: Memory | None = None
    full: bool = False

    def inspect(self, overlay: Overlay | None = None, exists: Callable[[str], bool] | None = None) -> Inspection:
        """`exists` says whether the workspace has a path, if not the disk."""
        failures: list[Failure] = []
        while True:
            failed = {failure.code for failure in failures}
            rules = [rule for rule in self.job.rules.values() if rule.code not in (*failed, REMOVAL)]
            runner = Runner(self.syncer.graph, None, self.job.time_limit)
            try:
                with HeadStart(runner, rules if self.full and not overlay else ()) as early:
                    work = _Pass(self, rules, early, exists or self.exists, check_paths=not overlay)
                    # A trial holds locks, and waits as long for others', so its rules share twice the limit of one.
                    inspection, view = on_local_state(self.syncer, work, 2 * self.job.time_limit, overlay=overlay)
            except RuleFailed as error:
                # It took the trial's transaction with it. The other rules get another.
                failures.append(error.failure)
            else:
                inspection.failures = sorted(failures + inspection.failures, key=lambda failure: failure.code)
                inspection.notices = view.notices
                return inspection

    def exists(self, path: str) -> bool:
        """Whether the workspace has a file or folder."""
        return os.path.exists(os.path.join(self.syncer.site.root, path))


@dataclass
class _Pass:
    inspector: Inspector
    rules: list[Rule]
    early: HeadStart
    exists: Callable[[str], bool]
    check_paths: bool

    def __call__(self, survey: Survey, tx: Transaction | None) -> Inspection:
        syncer, job = self.inspector.syncer, self.inspector.job
        if job.paths and self.check_paths:
            changed = (item.version.path for item in survey.changed.values() if item)
            paths = {*syncer.base.stamps(), *changed, *(trouble.path for trouble in survey.troubles)}
            job.check_paths([f"clear/{path}" for path in paths])
        runner = Runner(syncer.graph, tx, job.time_limit)
        asked = [rule for rule in self.rules if rule.text]
        answers = ask(runner, asked, survey, self.inspector.memory, self.inspector.full, self.early)
        unloaded = {_name(key) for key in survey.unreadable}
        hits = {
            code: [hit for hit in found if self._counts(job.rules[code], hit, survey, unloaded)]
            for code, found in answers.hits.items()
        }
        sources = self._sources({hit.key for found in hits.values() for hit in found}, survey, runner)
        findings = Findings()
        for code, found in hits.items():
            try:
                findings.add_hits(job.rules[code], found, sources)
            except RuleFailed as error:
                answers.failures.append(error.failure)
                del answers.checked[code]
        self._add_file_faults(findings, survey)
        files = max(answers.items, len(survey.troubles))
        checked = {rule.code: answers.checked.get(rule.code) if rule.text else files for rule in self.rules}
        return Inspection(
            [finding for finding in findings.sorted() if job.covers(finding.path)],
            {code: count for code, count in checked.items() if count is not None},
            answers.failures,
            answers.rechecked,
            {split_key(key)[1] for key in survey.unreadable},
        )

    def _counts(self, rule: Rule, hit: Hit, survey: Survey, unloaded: set[str]) -> bool:
        """One cause gives one finding: a file that cannot be loaded answers for its item and for references to it."""
        if hit.key in survey.unreadable:
            return False
        if unloaded and any(_name(str(key)) in unloaded for key in as_list(hit.detail.get("absent"))):
            return False
        return not (rule.unless_exists and self.exists(str(hit.detail.get(rule.unless_exists)).replace("\\", "/")))

    def _add_file_faults(self, findings: Findings, survey: Survey) -> None:
        rules = self.inspector.job.rules
        for trouble in sorted(survey.troubles, key=lambda trouble: trouble.path):
            source = Source(trouble.path, trouble.data)
            for problem in trouble.problems:
                if problem.code in rules:
                    findings.add_problem(rules[problem.code], trouble.key, source, problem)
        if any(rule.pack == "clearai" for rule in self.rules):
            from cleargraph.validation.clearai import problems_for_clearai

            versions = with_changes(self.inspector.syncer.base.all(), survey)
            for key, problem in problems_for_clearai(versions):
                if problem.code in rules:
                    source = Source(versions[key].path, versions[key].data)
                    findings.add_problem(rules[problem.code], key, source, problem)

    def _sources(self, keys: Collection[Key], survey: Survey, runner: Runner) -> dict[Key, Source]:
        versions = with_changes(self.inspector.syncer.base.get(keys), survey)
        sources = {key: Source(versions[key].path, versions[key].data) for key in keys if key in versions}
        if fileless := [key for key in keys if key not in sources]:
            records = runner.consult(
                lambda tx: Books(tx, head).records.get(fileless) if (head := read_head(tx)) else {}
            )
            for key in fileless:
                version = records[key].version if key in records else None
                path = version.path if version else f"{kind_of(key).folder}/{split_key(key)[1]}.json"
                sources[key] = Source(path, version.data if version else None, on_disk=False)
        return sources


def with_changes(bases: dict[Key, Version], survey: Survey) -> dict[Key, Version]:
    """The files' versions, given those of the base."""
    same = {
        key: version for key, version in bases.items() if key not in survey.changed and key not in survey.unreadable
    }
    return same | {key: item.version for key, item in survey.changed.items() if item}


def _name(key: str) -> str:
    """A reference to a term does not always say whether it means a concept or a relation."""
    return "concept:" + key.removeprefix("relation:") if key.startswith("relation:") else key
