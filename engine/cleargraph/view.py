"""How every reading command gets a graph that is as fresh as promised. None of this writes a file."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TypeVar

from cleargraph.errors import Refused
from cleargraph.graph.connection import Graph, Transaction
from cleargraph.graph.head import read_head
from cleargraph.graph.setup import refuse_other_data
from cleargraph.site import Site
from cleargraph.sync.options import Options
from cleargraph.sync.report import Report, hold_edit
from cleargraph.sync.run import Syncer, open_syncer
from cleargraph.sync.survey import Overlay, Survey
from cleargraph_loaders.kinds.item import Key, split_key
from cleargraph_loaders.messages import Message

T = TypeVar("T")
CARRY = Options(mode="carry")
_MOST_NAMED = 10


@dataclass
class View:
    """A graph to read, and what to tell the reader about it."""

    graph: Graph
    report: Report
    notices: list[Message]


def fresh_view(site: Site) -> View:
    """A private graph first gets the files' changes. A shared one gets nothing, and the reader is told."""
    with open_syncer(site) as syncer:
        found = _survey(syncer, CARRY)
        if not syncer.shared:
            return _view(syncer, syncer.run(CARRY, found))
        head = syncer.graph.write(read_head)
        if head is None and site.target != site.root:
            refuse_other_data(syncer.graph, known=syncer.base.cursor is not None)
        held = head.held_edits() if head else {}
        report = Report(found, held_in_graph={key: hold_edit(key, edit.reason, None) for key, edit in held.items()})
        open_items = syncer.base.open_items()
        notices = _notices(report, [key for key in open_items if open_items[key] in ("conflict", "deleted")])
        if count := len(found.changed) if head else max(len(found.changed), len(syncer.base)):
            unsynced = Message(
                "Unsynced changes that the shared graph lacks: {count}. Run `cleargraph sync`.", count=count
            )
            notices.append(unsynced)
        return View(syncer.graph, report, notices)


def on_local_state(
    syncer: Syncer,
    work: Callable[[Survey, Transaction | None], T],
    seconds: float,
    reread: bool = False,
    overlay: Overlay | None = None,
) -> tuple[T, View]:
    """Run work on the ontology as the files have it, or as they would with an overlay.

    A private graph is brought up to date. Where the graph then is what is asked for, the work gets no
    transaction and opens its own. Otherwise it gets one that holds the differences and is rolled back,
    and it may be run more than once.
    """
    results: list[T] = []

    def inspect(tx: Transaction, found: Survey) -> None:
        results[:] = [work(found, tx)]

    found = _survey(syncer, Options(mode="carry", reread=reread))
    report = None if syncer.shared else syncer.run(CARRY, found)
    if overlay or not report:
        trial = Options(mode="trial", inspect=inspect, overlay=overlay, seconds=seconds)
        report = syncer.run(trial, None if overlay else found)
    return results[0] if results else work(report.survey, None), _view(syncer, report)


def _survey(syncer: Syncer, options: Options) -> Survey:
    found = syncer.survey(options)
    if found.tree_missing:
        raise Refused(
            Message(
                "Every file under clear/ is gone, so the graph was left as it is. Get them back with "
                "`cleargraph resolve --all --take graph`, or empty the graph with `cleargraph sync --allow-deletes`."
            )
        )
    return found


def _view(syncer: Syncer, report: Report) -> View:
    return View(syncer.graph, report, _notices(report, report.conflicts.keys()))


def _notices(report: Report, conflicts: Collection[Key]) -> list[Message]:
    notices = [
        Message("{id} is in conflict; the graph's version is used.", id=split_key(key)[1]) for key in sorted(conflicts)
    ]
    for key, hold in report.all_held():
        name = f"clear/{hold.path}" if hold.path else split_key(key)[1]
        notices.append(Message("{name} is held. {reason}", name=name, reason=hold.reason))
    if len(notices) > _MOST_NAMED:
        notices[_MOST_NAMED:] = [Message("{count} more; see `cleargraph status`.", count=len(notices) - _MOST_NAMED)]
    return notices
