"""The watch loop: sync when either side changes, and tell what the findings then are."""

import threading
import time
from collections.abc import Iterator

from cleargraph.errors import CleargraphError
from cleargraph.graph.probe import Probe, probe
from cleargraph.results import Result
from cleargraph.site import Site
from cleargraph.sync.git import branch_of, is_busy
from cleargraph.sync.options import Options
from cleargraph.sync.results import SyncResult
from cleargraph.sync.run import open_syncer
from cleargraph.validation.operations import validate
from cleargraph.validation.results import Finding
from cleargraph_loaders.messages import Message
from cleargraph_loaders.tree.tracker import RESCAN_SECONDS, Tracker

TICK_SECONDS = 0.05
SLOW_TICK_SECONDS = 2.0
"""For when nothing announces changes, and between attempts while something is wrong."""
REMOVAL_SECONDS = 0.5
"""Some editors remove a file before they write it again, so a removal is given time."""
LONGEST_WAIT_SECONDS = 30


class WatchEvent(Result):
    """One thing that happened: a sync, a change in the findings, or an obstacle that watching waits out."""

    sync: SyncResult | None = None
    new: list[Finding] = []  # noqa: RUF012 - pydantic copies it.
    fixed: list[Finding] = []  # noqa: RUF012
    problem: Message | None = None


def watch(site: Site, stop: threading.Event, findings: bool) -> Iterator[WatchEvent]:
    """Until `stop` is set. The first event is a sync; if that one fails, its error is raised."""
    started_here = site.tracker is None
    tracker = site.tracker = site.tracker or Tracker(site.clear)
    try:
        yield from _Watch(site, tracker, stop, findings).events()
    finally:
        if started_here:
            site.tracker = None
            tracker.close()


class _Watch:
    def __init__(self, site: Site, tracker: Tracker, stop: threading.Event, findings: bool) -> None:
        self.site, self.tracker, self.stop, self.with_findings = site, tracker, stop, findings
        self.graph_state: Probe | None = None
        self.branch: str | None = None
        self.synced_at = 0.0
        self.open_items: object = None
        self.findings: dict[tuple[str, ...], Finding] = {}
        self.unchecked = findings
        self.check_problem: Message | None = None

    def events(self) -> Iterator[WatchEvent]:
        yield from self._sync()
        problem = None
        while not self.stop.wait(SLOW_TICK_SECONDS if problem else TICK_SECONDS):
            try:
                if problem or self._is_due():
                    self._let_files_settle()
                    yield from self._sync()
                elif self.unchecked:
                    yield from self._check()
                problem = None
            except CleargraphError as error:
                if error.message != problem:
                    yield WatchEvent(problem=error.message)
                problem, self.open_items = error.message, None

    def _is_due(self) -> bool:
        if self.tracker.fresh or branch_of(self.site.root) != self.branch:
            return True
        state = probe(self.site.graph(again=True))
        announced = state is not None and self.tracker.watching
        waited = time.monotonic() - self.synced_at
        return state != self.graph_state or waited > (RESCAN_SECONDS if announced else SLOW_TICK_SECONDS)

    def _let_files_settle(self) -> None:
        """git writes the files of a checkout before it notes the new branch, so wait until it has finished."""
        tracker, began = self.tracker, time.monotonic()
        busy_at = 0.0
        while tracker.fresh and (now := time.monotonic()) < began + LONGEST_WAIT_SECONDS:
            busy_at = now if is_busy(self.site.root) else busy_at
            drastic = len(tracker.fresh) > 1 or not all((self.site.clear / path).exists() for path in tracker.fresh)
            quiet = REMOVAL_SECONDS if drastic else TICK_SECONDS
            if now > max(tracker.last_event + quiet, busy_at + REMOVAL_SECONDS) or self.stop.wait(0.01):
                return

    def _sync(self) -> Iterator[WatchEvent]:
        self.branch, touched = branch_of(self.site.root), bool(self.tracker.fresh)
        with open_syncer(self.site) as syncer:
            # Taken first, so that whatever is committed during the sync sets off another.
            self.graph_state = probe(syncer.graph)
            result = SyncResult(**syncer.run(Options()).fields())
        self.synced_at = time.monotonic()
        news = bool(result.changes) or (result.conflicts, result.held) != self.open_items
        self.open_items = result.conflicts, result.held
        self.unchecked |= self.with_findings and (news or touched)
        if news:
            yield WatchEvent(sync=result)

    def _check(self) -> Iterator[WatchEvent]:
        self.unchecked = False
        before, told = self.findings, self.check_problem
        try:
            self.findings = {(f.code, f.id or "", f.message): f for f in validate(self.site).findings}
            self.check_problem = None
        except CleargraphError as error:
            # Syncing goes on, and the next change brings another try.
            self.check_problem = error.message
        if self.check_problem not in (None, told):
            yield WatchEvent(problem=self.check_problem)
        new = [finding for key, finding in self.findings.items() if key not in before]
        fixed = [finding for key, finding in before.items() if key not in self.findings]
        if new or fixed:
            yield WatchEvent(new=new, fixed=fixed)
