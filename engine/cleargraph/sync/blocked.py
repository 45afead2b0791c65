"""Finding the items that another client's open transaction has locked, so that the rest can be synced."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from cleargraph.graph.connection import Graph, Overtaken, Rollback, TimedOut, Transaction
from cleargraph.graph.nodes import locate
from cleargraph.sync.report import Hold
from cleargraph.sync.survey import Survey
from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.item import Key
from cleargraph_loaders.messages import Message

_GROUPS = 16
_TRY_SECONDS = 1.0


def hold_locked(graph: Graph, keys: Sequence[Key], survey: Survey) -> dict[Key, Hold]:
    """Those of some changed files whose node, or the target of one of whose edges, cannot be locked."""
    needs = {key: {key} for key in keys if key in survey.changed}
    context = Context()
    for key, needed in needs.items():
        if item := survey.changed[key]:
            needed.update(t for link in item.kind.project(item, context).all_links() for t in link.targets())
    handles = graph.read(lambda tx: locate(tx, set[Key]().union(*needs.values())))
    locked = _locked_among(graph, sorted(handles.values()))
    reason = Message("Another client's open transaction has locked it, or an item that it refers to.")
    remedy = Message("Sync again once that transaction has ended.")
    return {
        key: Hold(item.version.path if (item := survey.changed[key]) else None, reason, remedy)
        for key, needed in needs.items()
        if any(handles.get(target) in locked for target in needed)
    }


def _locked_among(graph: Graph, handles: list[str]) -> set[str]:
    """Neo4j cannot be asked what is locked, only be made to wait. So try groups at once, and narrow down."""

    def is_locked(group: list[str]) -> bool:
        def attempt(tx: Transaction) -> bool:
            tx.value("sync/lock_items", handles=group)
            raise Rollback(False)

        try:
            return graph.write(attempt, timeout=_TRY_SECONDS)
        except (TimedOut, Overtaken):
            return True

    while handles:
        groups = [handles[start::_GROUPS] for start in range(min(_GROUPS, len(handles)))]
        with ThreadPoolExecutor(_GROUPS) as pool:
            left = [
                h for group, locked in zip(groups, pool.map(is_locked, groups), strict=True) if locked for h in group
            ]
        if len(handles) <= _GROUPS or len(left) == len(handles):
            return set(left)
        handles = left
    return set()
