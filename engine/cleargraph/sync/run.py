"""A whole sync: recover, survey, then a transaction and the files for each batch."""

import gc
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from cleargraph.errors import Refused, Unavailable
from cleargraph.graph.books import Books
from cleargraph.graph.connection import Graph, Overtaken, Rollback, TimedOut, Transaction
from cleargraph.graph.head import Head, read_head
from cleargraph.graph.log import Change
from cleargraph.graph.pages import Damaged
from cleargraph.graph.probe import probe
from cleargraph.graph.setup import refuse_other_data, start_books
from cleargraph.progress import STEP
from cleargraph.site import Site
from cleargraph.sync import base, kept
from cleargraph.sync.apply import Applier, Stale
from cleargraph.sync.blocked import hold_locked
from cleargraph.sync.database import open_database
from cleargraph.sync.decide import Situation, branch_changed
from cleargraph.sync.draw import Edited
from cleargraph.sync.exchange import BATCH, Exchange, NoBooks, OtherGraph, Outcome, in_order
from cleargraph.sync.git import branch_of
from cleargraph.sync.guards import Guards
from cleargraph.sync.options import Options
from cleargraph.sync.report import Hold, Report, hold_edit, path_of
from cleargraph.sync.survey import Survey, survey
from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.item import Key
from cleargraph_loaders.messages import Message

LARGEST_TRIAL = 20_000
WAIT_SECONDS = 10.0
"""How long a small transaction waits for other clients' locks."""
_ROUNDS = 4
_ATTEMPTS = 20


@contextmanager
def open_syncer(site: Site, scan: bool = False) -> Iterator["Syncer"]:
    """Lock the workspace and open its state. With `scan`, do not rely on being told of changes to the files."""
    if scan and site.tracker:
        site.tracker.invalidate()
    if site.clear.is_symlink() or not site.clear.is_dir():
        raise Unavailable(Message("{path} is gone. Nothing was deleted from the graph.", path=str(site.clear)))
    graph = site.graph()
    with (
        site.locked(),
        open_database(site.base_path(), base.SCHEMA) as base_file,
        open_database(site.folder / "kept.sqlite", kept.SCHEMA) as kept_file,
        _without_collection(),
    ):
        yield Syncer(site, graph, base.Base(base_file), kept.Kept(kept_file))


@contextmanager
def _without_collection() -> Iterator[None]:
    """Parsed files hold no cycles, and looking for some would take most of a large sync's time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class Syncer:
    """A locked workspace and its graph."""

    def __init__(self, site: Site, graph: Graph, base: base.Base, kept: kept.Kept) -> None:
        self.site, self.graph, self.base, self.kept = site, graph, base, kept
        self.shared = site.shared
        self.applier = Applier(site, base, kept)

    def survey(self, options: Options) -> Survey:
        """Finish what an interrupted sync left, and compare the tree with the base."""
        if self.base.staged_cursor:
            self.base.conclude(self.graph.write(self._was_committed, timeout=WAIT_SECONDS * 6))
        self.applier.recover(writing=options.mode == "both")
        return survey(self.site, self.base, options.reread, options.overlay)

    def run(self, options: Options, found: Survey | None = None) -> Report:
        """Sync, starting again if the graph turns out to be another or a file changes meanwhile."""
        report = Report()
        for _ in range(_ROUNDS):
            report.survey, found = found or self.survey(options), None
            run = _Round(self, options, report)
            try:
                run.go()
            except NoBooks as absent:
                self._start_books(absent.head, report.survey)
                found = self._drop_base(report.survey)
            except OtherGraph:
                found = self._drop_base(report.survey)
            else:
                if not run.overtaken_by_files:
                    break
                if self.site.tracker:
                    self.site.tracker.invalidate()
            options = run.options
        else:
            if not run.overtaken_by_files:
                raise Unavailable(Message("The database keeps being wiped or replaced. Sync again."))
        for key, path in self.applier.unmerged.items():
            reason = Message("A save went to the file just as sync replaced it, and it has changed again since.")
            report.displaced[key] = Hold(path, reason, Message("`cleargraph restore` brings that save back."))
        return report

    def _was_committed(self, tx: Transaction) -> bool:
        """Under the head's lock, since the commit of a killed client may still be on its way."""
        head, cursor = read_head(tx, lock=True), self.base.staged_cursor
        try:
            raise Rollback(bool(head and cursor and Books(tx, head).log.contains(cursor)))
        except Damaged:
            raise Rollback(False) from None

    def _start_books(self, damaged: Head | None, found: Survey) -> None:
        if self.site.target != self.site.root and not damaged:
            refuse_other_data(self.graph, known=self.base.cursor is not None)
        context = Context(self.base.units())
        types: set[str] = set()
        names: set[str] = set()
        for item in filter(None, found.changed.values()):
            coined = item.kind.coined_names(item, context)
            types.update(coined[0])
            names.update(coined[1])
        start_books(self.graph, types, names, replacing=damaged)

    def _drop_base(self, found: Survey) -> Survey | None:
        """Returns the survey if it still holds."""
        unaffected = not self.base.cursor or self.base.cursor.revision == 0
        if not unaffected:
            self.base.drop(absent=[key for key, item in found.changed.items() if item is None])
        return found if unaffected else None


class _Round:
    """One pass over one survey."""

    def __init__(self, syncer: Syncer, options: Options, report: Report) -> None:
        self.syncer, self.options, self.report = syncer, options, report
        site, self.base = syncer.site, syncer.base
        guards = Guards(site, self.base, syncer.kept, syncer.shared)
        self.situation = Situation(
            self.base,
            syncer.kept,
            guards,
            report.survey,
            self.base.open_items(),
            self.base.units(),
            branch_of(site.root),
        )
        self.overtaken_by_files = False
        self.sync: int | None = None

    def go(self) -> None:
        situation, options = self.situation, self.options
        if situation.switched and self.syncer.shared and options.mode == "both" and not options.confirmed:
            raise branch_changed(situation)
        queue = in_order({*situation.survey.changed, *situation.standings, *options.take})
        if options.mode == "trial" and len(queue) > LARGEST_TRIAL:
            message = Message(
                "{count} changes are too many to check without storing them (the limit is {limit}).",
                count=len(queue),
                limit=LARGEST_TRIAL,
            )
            raise Refused(message)
        if queue or options.edit or options.reread or not self._is_idle():
            self._work_through(queue)
        if situation.switched and (self.syncer.shared or self.report.to_files or self.report.conflicts):
            self.report.stop = branch_changed(situation).message
        if options.mode == "both" or (options.mode == "carry" and not self.base.open_items()):
            self.base.set_branch(situation.branch)

    def _is_idle(self) -> bool:
        """Whether nothing has happened in the graph. The seal is read first and probed second, with no lock."""
        head = self.syncer.graph.write(read_head)
        if not head or self.base.cursor != (head.revision, head.nonce):
            return False
        if not (last := probe(self.syncer.graph)) or last.seal() != head.seal:
            return False
        held = {key: edit.reason for key, edit in head.held_edits().items()}
        paths = self.base.get(held)
        self.report.held_in_graph = {key: hold_edit(key, held[key], path_of(paths.get(key))) for key in held}
        return True

    def _work_through(self, queue: list[Key]) -> None:
        writing = self.options.mode in ("both", "carry")
        size, done, first = (
            BATCH if writing else max(len(queue), 1),
            0,
            not self.base.cursor or not len(self.base),
        )
        task, progress = Message("Syncing items"), self.syncer.site.progress
        while True:
            if large := done + len(queue) > STEP:
                progress(task, done, done + len(queue))
            outcome = self._exchange(queue[:size], verify=not done)
            self._finish(outcome)
            done += len(outcome.decision.keys)
            queue = in_order({*queue[size:], *outcome.deferred} - {*outcome.decision.keys})
            if not queue:
                break
        # New property names and edge types break the seal. After a load, mend it now rather than next time.
        if writing and (first or done > BATCH) and not self._is_idle():
            self._finish(self._exchange([], verify=True))
        if writing and self.options.take and self.report.held_in_graph:
            # Undoing one edit releases the items that were held only because they refer to it.
            self._finish(self._exchange([], verify=True, suspected=self.report.held_in_graph))
        if large:
            progress(task, done, done)
        self.base.keep_units(self.situation.units)

    def _exchange(self, batch: list[Key], verify: bool, suspected: Iterable[Key] = ()) -> Outcome:
        syncer, options = self.syncer, self.options
        exchange = Exchange(
            syncer.graph, self.situation, options, batch, syncer.site.name, verify, self.sync, {*suspected}
        )
        seconds = WAIT_SECONDS + options.seconds + len(batch) / 250 + len(self.base) / 2500
        timeouts = 0
        for attempt in range(_ATTEMPTS):
            try:
                outcome = syncer.graph.write(exchange, timeout=seconds)
            except Overtaken as overtaken:
                exchange.verify = True
                exchange.suspected |= overtaken.keys if isinstance(overtaken, Edited) else set()
                time.sleep(0.01 * attempt)
            except TimedOut as error:
                timeouts += 1
                if timeouts > 2:
                    raise _blocked() from error
                locked = hold_locked(syncer.graph, exchange.batch, self.situation.survey)
                self.report.held |= locked
                exchange.batch = [key for key in exchange.batch if key not in locked]
                self.situation.locked |= locked.keys()
                seconds *= 1 if locked else 3
            else:
                self.sync, self.options = outcome.sync, replace(options, edit=None)
                return outcome
            if self.base.staged_cursor:
                self.base.conclude(committed=False)
        raise Unavailable(Message("Other clients keep changing the same items. Nothing was lost; sync again."))

    def _finish(self, outcome: Outcome) -> None:
        """After the commit: move the base, write the files, and close what is settled."""
        decision, report, survey = outcome.decision, self.report, self.situation.survey
        plan = decision.plan
        for key in decision.keys:
            report.conflicts.pop(key, None)
            if key not in self.situation.locked:
                report.held.pop(key, None)
        report.to_graph |= plan.to_graph
        report.conflicts |= plan.conflicts
        report.held |= decision.held
        report.held_in_graph = outcome.held_in_graph
        if self.options.mode in ("plan", "trial"):
            report.to_files |= plan.to_files
            return
        self.base.conclude(committed=True)
        for key in plan.bases:
            survey.changed.pop(key, None)
        written = self._write_files(outcome) if self.options.mode == "both" else {}
        settled = (plan.bases.keys() - decision.standings.keys()) | written.keys()
        self.base.set_open({}, settled)
        changes = [*plan.to_graph.values(), *written.values()]
        self.base.note_deletes({c.key: c.key in decision.guarded for c in changes if not c.after})

    def _write_files(self, outcome: Outcome) -> dict[Key, Change]:
        changes = outcome.decision.plan.to_files
        failures = self.syncer.applier.write(list(changes.values()), received=True) if changes else {}
        for key, error in failures.items():
            self.overtaken_by_files |= isinstance(error, Stale | FileExistsError)
            self.report.held[key] = Hold(
                path_of(changes[key].after, changes[key].before),
                Message("The file could not be written: {cause}.", cause=error.strerror),
                Message("The graph keeps the change. Remove the cause and sync again."),
            )
        written = {key: change for key, change in changes.items() if key not in failures}
        self.report.to_files |= written
        for key in written.keys() & self.situation.survey.unreadable.keys():
            self.situation.survey.troubles.remove(self.situation.survey.unreadable.pop(key))
        return written


def _blocked() -> Unavailable:
    return Unavailable(
        Message(
            "Another client has an open transaction that locks what sync needs. Nothing was lost. "
            "Sync again once it has ended; SHOW TRANSACTIONS lists it."
        )
    )
