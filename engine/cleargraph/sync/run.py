"""A whole sync: recover, survey and go through a round, again if the graph or the files turn out to be others."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from cleargraph.errors import Unavailable
from cleargraph.graph.books import Books
from cleargraph.graph.connection import Graph, Rollback, Transaction
from cleargraph.graph.head import Head, read_head
from cleargraph.graph.pages import Damaged
from cleargraph.graph.setup import refuse_other_data, start_books
from cleargraph.site import Site
from cleargraph.sync import base, kept
from cleargraph.sync.apply import Applier
from cleargraph.sync.attempt import WAIT_SECONDS
from cleargraph.sync.database import open_database
from cleargraph.sync.decide import Situation
from cleargraph.sync.exchange import NoBooks, OtherGraph
from cleargraph.sync.git import branch_of
from cleargraph.sync.guards import Guards
from cleargraph.sync.options import Options
from cleargraph.sync.report import Hold, Report
from cleargraph.sync.round import Round
from cleargraph.sync.survey import Survey, survey
from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.messages import Message

_ROUNDS = 6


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
        if self.applier.recover(writing=options.mode == "both") and self.site.early_scan:
            self.site.early_scan.close()
        return survey(self.site, self.base, options.reread, options.overlay)

    def run(self, options: Options, found: Survey | None = None) -> Report:
        """Sync, starting again if the graph turns out to be another or a file changes meanwhile."""
        report = Report()
        for _ in range(_ROUNDS):
            report.survey, found = found or self.survey(options), None
            run = Round(self.graph, self.applier, self._situation(report.survey), options, report)
            try:
                run.go()
            except NoBooks as absent:
                self._start_books(absent.head, report.survey)
                found = report.survey
            except OtherGraph:
                self.base.drop(absent=[key for key, item in report.survey.changed.items() if item is None])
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

    def _situation(self, found: Survey) -> Situation:
        guards = Guards(self.site, self.base, self.kept, self.shared)
        branch = branch_of(self.site.root)
        return Situation(self.base, self.kept, guards, found, self.base.open_items(), self.base.units(), branch)
