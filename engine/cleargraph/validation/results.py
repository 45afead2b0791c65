"""What validation returns."""

from collections import Counter
from itertools import groupby
from typing import Literal

from pydantic import Field, computed_field

from cleargraph.results import Result
from cleargraph_loaders.messages import Message

Severity = Literal["error", "warning", "info"]
FailOn = Literal["error", "warning", "info", "never"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


class Known(Result):
    """What is remembered of a finding, in the baseline or from an earlier run."""

    key: str
    """The same after a rebuild, a move of the file, or a shift of its lines."""
    code: str
    id: str | None
    path: str
    message: Message


class Finding(Known):
    """One fault, at one place."""

    severity: Severity
    reason: str | None = None
    """Which of its rule's checks failed, where the rule has several."""
    pointer: str
    line: int | None
    """None where there is no text to point at, as for an item that has no file yet."""
    column: int | None
    remedy: Message
    excerpt: tuple[str, int] | None = Field(default=None, exclude=True, repr=False)
    """The line's text, cut if it is long, and the place in it."""

    @property
    def place(self) -> str:
        """As editors and terminals link it."""
        return ":".join(str(part) for part in (self.path, self.line, self.column) if part)


class Failure(Result):
    """A rule that could not do its work."""

    code: str
    path: str | None
    """The file of a workspace's own rule."""
    line: int | None
    message: Message


class RuleInfo(Result):
    """A rule, as a job would run it."""

    code: str
    pack: str
    severity: Severity | Literal["off"]
    about: Message
    for_each: str
    path: str | None


class ValidationResult(Result):
    """Findings come by path and line."""

    findings: list[Finding]
    checked: dict[str, int]
    """How many items each rule covers."""
    failures: list[Failure] = Field(default=[])
    fail_on: FailOn = "error"
    job: str | None = None
    new: list[str] | None = None
    """The keys of the findings that the job's previous run lacked. None if there is no run to compare with."""
    fixed: list[Known] = Field(default=[])
    """What the previous run, the git revision or the unchanged files had, and is gone."""
    accepted: int = 0
    """How many findings the baseline holds back."""
    fixed_in_baseline: list[Known] = Field(default=[])
    rechecked: int | None = None
    """How many items an incremental run looked at. None for a full run."""
    rules: list[RuleInfo] = Field(default=[], exclude=True, repr=False)
    notices: list[Message] = Field(default=[], exclude=True)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        """Whether every rule ran, and no finding is at or over `fail_on`."""
        return not self.failures and not any(map(self.fails, self.findings))

    @property
    def summary(self) -> Message:
        """The totals, in one line."""
        counts = Counter(finding.severity for finding in self.findings)
        totals = [
            Message("Errors: {error:,}, warnings: {warning:,}, info: {info:,}.", **{s: counts[s] for s in SEVERITIES})
        ]
        others = (
            (len(self.new or ()), Message("New: {count:,}.", count=len(self.new or ()))),
            (len(self.fixed), Message("Fixed: {count:,}.", count=len(self.fixed))),
            (self.accepted, Message("Accepted in the baseline: {count:,}.", count=self.accepted)),
            (len(self.failures), Message("Rules that failed: {count:,}.", count=len(self.failures))),
        )
        return Message("{totals}", totals=" ".join(totals + [text for count, text in others if count]))

    @property
    def idle_rules(self) -> list[RuleInfo]:
        """The workspace's own rules that had no item to check, and so passed for no reason."""
        return [rule for rule in self.rules if rule.path and self.checked.get(rule.code) == 0]

    def by_rule(self) -> list[list[Finding]]:
        """The worst rule first. New findings lead their group, so that a cap never hides them behind old ones."""
        new = set(self.new or ())
        ordered = sorted(self.findings, key=lambda f: (SEVERITIES.index(f.severity), f.code, f.key not in new))
        return [list(group) for _, group in groupby(ordered, lambda finding: finding.code)]

    def fails(self, finding: Finding) -> bool:
        """Whether a finding is at or over `fail_on`."""
        return self.fail_on != "never" and SEVERITIES.index(finding.severity) <= SEVERITIES.index(self.fail_on)


class Explanation(RuleInfo):
    """All that a rule's file says."""

    messages: list[tuple[str | None, str, str]]
    """Each reason, with the templates of its problem and its remedy."""
    parameters: dict[str, object]
    cypher: str | None
    """None for a check of files, which no graph can make."""


class RuleTest(Result):
    """One rule against its fixtures."""

    code: str
    faults: list[Message]


class RuleTests(Result):
    """Rules against their fixtures."""

    tests: list[RuleTest]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        """Whether every rule did as its fixtures say."""
        return not any(test.faults for test in self.tests)


class BaselineUpdate(Result):
    """What became of the baseline's entries."""

    path: str
    added: int
    removed: int
    entries: int
    open: int
    """The findings that are not accepted."""


class Dependent(Result):
    """An item that depends on another."""

    kind: str
    id: str
    how: str
    through: str | None
    """The descendant or part by way of which it depends, if not directly."""
    path: str | None


class Impact(Result):
    """What depends on an item."""

    kind: str
    id: str
    dependents: list[Dependent]
    notices: list[Message] = Field(default=[], exclude=True)
