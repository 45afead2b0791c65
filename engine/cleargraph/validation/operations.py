"""`validate`: one job, set against the baseline and against what was found before."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, TypedDict, Unpack

from cleargraph.errors import InvalidRequest, Refused
from cleargraph.site import Site
from cleargraph.sync.run import open_syncer
from cleargraph.validation.baseline import Entry, read_baseline, write_baseline
from cleargraph.validation.catalogue import all_rules
from cleargraph.validation.inspection import Inspection, Inspector
from cleargraph.validation.jobs import Job, load_job
from cleargraph.validation.memory import Memory, Run, open_memory
from cleargraph.validation.results import SEVERITIES, BaselineUpdate, FailOn, Known, ValidationResult
from cleargraph.validation.rules import nearest
from cleargraph_loaders.messages import Message

if TYPE_CHECKING:
    from cleargraph.validation.comparing import Changes


class ValidateOptions(TypedDict, total=False):
    """Each may be left out."""

    job: str | None
    """A job in `cleargraph.toml`."""
    packs: Sequence[str]
    """Packs to run beside the job's own."""
    fail_on: FailOn | None
    """In place of the job's."""
    full: bool
    """Run every rule on every item, building on no earlier run."""
    since: str | None
    """A git revision. Only what has been introduced since is reported."""
    changes: Changes | None
    """New contents by path; None deletes. Only what they would introduce is reported, and they are not stored."""
    baseline: bool
    """False reports accepted findings too."""
    stop_server: bool
    """Stop the private server afterwards, if this run has to start it."""


def validate(site: Site, **options: Unpack[ValidateOptions]) -> ValidationResult:
    """Check every file, and the ontology as a whole."""
    _check_options(options)
    job = load_job(site.root, options.get("job"), options.get("packs", ()))
    job = replace(job, fail_on=options.get("fail_on") or job.fail_on)
    accepted = read_baseline(site.root, job.baseline) if options.get("baseline", True) else {}
    name = " ".join([job.name or "", *sorted(options.get("packs", ()))])
    with (
        _leaving_no_server(site, options.get("stop_server", False)),
        open_syncer(site) as syncer,
        open_memory(site, name) as memory,
    ):
        inspector = Inspector(syncer, job, memory, options.get("full", False))
        comparing = options.get("since") is not None or options.get("changes") is not None
        now, earlier = _compare(inspector, options) if comparing else _run(inspector, memory)

    known = {finding.key for finding in earlier or ()}
    found = [finding for finding in now.findings if not (comparing and finding.key in known)]
    findings = [finding for finding in found if finding.key not in accepted]
    return ValidationResult(
        findings=findings,
        checked=now.checked,
        failures=now.failures,
        fail_on=job.fail_on,
        job=job.name,
        new=None if earlier is None else [finding.key for finding in findings if finding.key not in known],
        fixed=_gone(earlier or (), now, job),
        accepted=len(found) - len(findings),
        fixed_in_baseline=_gone((entry.known() for entry in accepted.values()), now, job),
        rechecked=now.rechecked,
        rules=[job.describe(rule) for rule in job.rules.values()],
        notices=now.notices,
    )


def update_baseline(site: Site, name: str | None, reason: str | None, prune: bool) -> BaselineUpdate:
    """Entries keep their reasons. Those that this job does not look for are another job's, and stay."""
    job, codes = load_job(site.root, name), all_rules(site.root).keys()
    with open_syncer(site) as syncer, open_memory(site, name or "") as memory:
        old = read_baseline(site.root, job.baseline)
        now = Inspector(syncer, job, memory).inspect()
        for failure in now.failures:
            message = Message("The baseline was left as it is. The rule {code} failed: {message}", **dict(failure))
            raise Refused(message)
        fixed = {entry.key for entry in _gone((entry.known() for entry in old.values()), now, job)}
        fixed |= {key for key, entry in old.items() if entry.code not in codes}
        entries = {key: entry for key, entry in old.items() if key not in fixed}
        for f in now.findings:
            if f.key in old or not prune:
                why = old[f.key].reason if f.key in old else reason
                entries[f.key] = Entry(f.key, f.code, f.id, f.path, str(f.message), why)
        if entries != old:
            write_baseline(site.root, job.baseline, list(entries.values()))
    unaccepted = sum(finding.key not in entries for finding in now.findings)
    added = len(entries.keys() - old.keys())
    return BaselineUpdate(path=job.baseline, added=added, removed=len(fixed), entries=len(entries), open=unaccepted)


def _gone(earlier: Iterable[Known], now: Inspection, job: Job) -> list[Known]:
    """Those of some findings that were looked for and not found."""
    present = {finding.key for finding in now.findings}
    return [
        Known(key=old.key, code=old.code, id=old.id, path=old.path, message=old.message)
        for old in earlier
        if old.key not in present and old.code in now.checked and old.id not in now.unreadable and job.covers(old.path)
    ]


def _run(inspector: Inspector, memory: Memory) -> tuple[Inspection, Sequence[Known] | None]:
    now, last = inspector.inspect(), memory.get(Run)
    if not now.failures:
        memory.put(Run([(f.key, f.code, f.id, f.path, str(f.message)) for f in now.findings]))
    if last is None:
        return now, None
    return now, [Known(key=k, code=code, id=id, path=path, message=text) for k, code, id, path, text in last.findings]


def _compare(inspector: Inspector, options: ValidateOptions) -> tuple[Inspection, Sequence[Known]]:
    from cleargraph.validation.comparing import proposed, since

    ref = options.get("since")
    before, after = since(inspector, ref) if ref is not None else proposed(inspector, options.get("changes") or {})
    # A rule that failed on one side cannot say what is new.
    after.failures += [failure for failure in before.failures if failure.code in after.checked]
    after.notices = (before if ref is None else after).notices
    return after, before.findings


def _check_options(options: ValidateOptions) -> None:
    for name in options.keys() - ValidateOptions.__annotations__.keys():
        raise TypeError(f"validate() has no option {name!r}. {nearest(name, ValidateOptions.__annotations__)}")
    if options.get("since") is not None and options.get("changes") is not None:
        raise InvalidRequest(Message("Give either a git revision or proposed changes."))
    if (level := options.get("fail_on")) and level not in (levels := (*SEVERITIES, "never")):
        raise InvalidRequest(Message('fail_on cannot be "{level}". {hint}', level=level, hint=nearest(level, levels)))


@contextmanager
def _leaving_no_server(site: Site, wanted: bool) -> Iterator[None]:
    ours = wanted and site.target == site.root and not site.server().status().running
    try:
        yield
    finally:
        if ours:
            site.close()
            site.server().stop()
