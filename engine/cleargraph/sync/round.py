"""One pass over one survey: a transaction, and then the files, for each batch."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate

from cleargraph.errors import Refused, Unavailable
from cleargraph.graph.connection import Graph
from cleargraph.graph.head import read_head
from cleargraph.graph.log import Change
from cleargraph.graph.probe import probe
from cleargraph.progress import STEP
from cleargraph.sync.apply import Applier, Stale
from cleargraph.sync.attempt import attempt
from cleargraph.sync.decide import Situation, branch_changed
from cleargraph.sync.exchange import Exchange, Outcome, in_order
from cleargraph.sync.options import Options
from cleargraph.sync.report import Hold, Report, hold_edit, path_of
from cleargraph_loaders.kinds.item import Key
from cleargraph_loaders.messages import Message

BATCH = 10_000
BATCH_BYTES = 16_000_000
LARGEST_TRIAL = 20_000


class Round:
    """It adds to a report, which may outlive it."""

    def __init__(self, graph: Graph, applier: Applier, situation: Situation, options: Options, report: Report) -> None:
        self.graph, self.applier, self.situation, self.report = graph, applier, situation, report
        self.site, self.base = situation.guards.site, situation.base
        self.options = options
        """Without its edit once that is committed."""
        self.overtaken_by_files = False
        self._sync: int | None = None
        self._size = BATCH

    def go(self) -> None:
        """Raises `NoBooks` or `OtherGraph` if the graph is not the one expected."""
        situation, options, shared = self.situation, self.options, self.situation.guards.shared
        if situation.switched and shared and options.mode == "both" and not options.confirmed:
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
            if options.mode in ("both", "carry"):
                self._work_through(queue)
            else:
                self._exchange(queue, verify=True)
            self.base.keep_units(situation.units)
        if situation.switched and (shared or self.report.to_files or self.report.conflicts):
            self.report.stop = branch_changed(situation).message
        if options.mode == "both" or (options.mode == "carry" and not self.base.open_items()):
            self.base.set_branch(situation.branch)

    def _is_idle(self) -> bool:
        """Whether nothing has happened in the graph. The seal is read first and probed second, with no lock."""
        head = self.graph.write(read_head)
        if not head or self.base.cursor != (head.revision, head.nonce):
            return False
        if not (last := probe(self.graph)) or last.seal() != head.seal:
            return False
        held = {key: edit.reason for key, edit in head.held_edits().items()}
        paths = self.base.get(held)
        self.report.held_in_graph = {key: hold_edit(key, held[key], path_of(paths.get(key))) for key in held}
        return True

    def _work_through(self, queue: list[Key]) -> None:
        task, done, first = Message("Syncing items"), 0, not len(self.base)
        while True:
            if done + len(queue) > STEP:
                self.site.progress(task, done, done + len(queue))
            outcome = self._exchange(self._next_batch(queue), verify=not done)
            done += len(outcome.decision.keys)
            queue = in_order({*queue, *outcome.deferred}.difference(outcome.decision.keys))
            if not queue:
                break
        # New property names and edge types break the seal. After a load, mend it now rather than next time.
        if (first or done > BATCH) and not self._is_idle():
            self._exchange([], verify=True)
        if self.options.take and self.report.held_in_graph:
            # Undoing one edit releases the items that were held only because they refer to it.
            self._exchange([], verify=True, suspected=self.report.held_in_graph)
        if done > STEP:
            with suppress(Unavailable):  # It takes a privilege that the user may lack, and only affects speed.
                self.graph.write(lambda tx: tx.value("schema/resample"))
            self.site.progress(task, done, done)

    def _next_batch(self, queue: list[Key]) -> list[Key]:
        items = (self.situation.survey.changed.get(key) for key in queue[: self._size])
        totals = accumulate(len(item.version.data) if item else 0 for item in items)
        return queue[: sum(total <= BATCH_BYTES for total in totals) or 1]

    def _exchange(self, batch: list[Key], verify: bool, suspected: Iterable[Key] = ()) -> Outcome:
        exchange = Exchange(self.graph, self.situation, self.options, batch, BATCH, verify, self._sync, {*suspected})
        outcome = attempt(exchange)
        if len(exchange.batch) < len(batch):
            self._size = len(exchange.batch)
        self._sync, self.options = outcome.sync, replace(self.options, edit=None)
        self._note(outcome)
        if self.options.mode in ("plan", "trial"):
            self.report.to_files |= outcome.decision.plan.to_files
        else:
            self._finish(outcome)
        return outcome

    def _note(self, outcome: Outcome) -> None:
        decision, report = outcome.decision, self.report
        for key in (report.conflicts.keys() | report.held.keys()).intersection(decision.keys):
            report.conflicts.pop(key, None)
            report.held.pop(key, None)
        report.to_graph |= decision.plan.to_graph
        report.conflicts |= decision.plan.conflicts
        report.held |= decision.held | self.situation.locked
        report.held_in_graph = outcome.held_in_graph
        report.discarded = self.situation.discarded or report.discarded

    def _finish(self, outcome: Outcome) -> None:
        """After the commit: move the base, write the files, and close what is settled."""
        decision, plan = outcome.decision, outcome.decision.plan
        self.base.conclude(committed=True)
        for key in plan.bases:
            self.situation.survey.changed.pop(key, None)
        written = self._write_files(plan.to_files) if self.options.mode == "both" and plan.to_files else {}
        self.base.set_open({}, (plan.bases.keys() - decision.standings.keys()) | written.keys())
        changes = [*plan.to_graph.values(), *written.values()]
        self.base.note_deletes({c.key: c.key in decision.guarded for c in changes if not c.after})

    def _write_files(self, changes: dict[Key, Change]) -> dict[Key, Change]:
        failures = self.applier.write(list(changes.values()), received=True)
        for key, error in failures.items():
            self.overtaken_by_files |= isinstance(error, Stale | FileExistsError)
            reason = Message("The file could not be written: {cause}.", cause=error.strerror)
            remedy = Message("The graph keeps the change. Remove the cause and sync again.")
            if isinstance(error, FileExistsError):
                reason = Message("Its place is taken by another item's file, a folder or a link.")
                remedy = Message("Rename what is there, and sync again.")
            self.report.held[key] = Hold(path_of(changes[key].after, changes[key].before), reason, remedy)
        written = {key: change for key, change in changes.items() if key not in failures}
        self.report.to_files |= written
        survey = self.situation.survey
        for key in written.keys() & survey.unreadable.keys():
            survey.troubles.remove(survey.unreadable.pop(key))
        return written
