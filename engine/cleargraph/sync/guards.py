"""Changes that are possible but probably not meant. They are taken out of a plan and held."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from cleargraph.graph.log import Change
from cleargraph.site import Site
from cleargraph.sync.base import Base, Standing
from cleargraph.sync.git import edited_by_hand
from cleargraph.sync.kept import Kept
from cleargraph.sync.plan import Plan, Sides
from cleargraph.sync.report import Hold, path_of, resolve_command
from cleargraph_loaders.changes.merge import differences, merge
from cleargraph_loaders.kinds.catalogue import load_as
from cleargraph_loaders.kinds.item import Key, Version
from cleargraph_loaders.messages import Message

WINDOW_SECONDS = 600
MANY_DELETES = 500
SOME_DELETES = 10
LARGE_SHARE = 0.2


def too_many(deletes: int, items: int) -> bool:
    """Whether so many deletes, of so many items, need a person's word."""
    return deletes > MANY_DELETES or (deletes > SOME_DELETES and deletes > LARGE_SHARE * items)


@dataclass
class Guards:
    """For one sync."""

    site: Site
    base: Base
    kept: Kept
    shared: bool

    def guarded_deletes(self, plan: Plan, tree_missing: bool) -> dict[Key, Change]:
        """The deletes that the stop applies to: those bound for files or for a graph that others rely on."""
        changes = plan.to_files | (plan.to_graph if self.shared or tree_missing else {})
        return {key: change for key, change in changes.items() if change.after is None}

    def stop_deletes(
        self, deletes: Mapping[Key, Change], plan: Plan, standings: Mapping[Key, Standing], tree_missing: bool
    ) -> dict[Key, Hold]:
        """Once deletes are held, waiting out the window does not release them."""
        if not deletes:
            return {}
        lately = self.base.guarded_deletes(WINDOW_SECONDS)
        stop = tree_missing or too_many(len(deletes) + lately, len(self.base) + lately)
        held = {}
        for key, change in deletes.items():
            if stop or standings.get(key) == "stopped":
                reason, keep = (
                    (Message("It is one of many items deleted in the graph."), "file")
                    if key in plan.to_files
                    else (Message("It is one of many files that are gone."), "graph")
                )
                remedy = Message(
                    "Delete them with `cleargraph sync --allow-deletes`, "
                    "or get them back with `cleargraph resolve --all --take {side}`.",
                    side=keep,
                )
                held[key] = Hold(path_of(change.before), reason, remedy)
        return held

    def hold_undone_by_git(self, keys: Collection[Key], sides: Mapping[Key, Sides]) -> dict[Key, Hold]:
        """Among files bound for the graph, those in which git has undone a change that came from there."""
        undone = {
            kept.change.key
            for kept in self.kept.of(keys)
            if kept.origin == "received" and _undoes(kept.change, sides[kept.change.key])
        }
        by_hand = edited_by_hand(self.site.root) if undone else set()
        reason = Message("git has put the file back to a state without a change that came from the shared graph.")
        return {
            key: Hold(
                path,
                reason,
                Message(
                    "Get the change again with `{again}`, or undo it for everyone with `cleargraph sync --confirm`.",
                    again=resolve_command(key, "graph"),
                ),
            )
            for key in undone
            if (path := path_of(sides[key].file, sides[key].base)) not in by_hand
        }


def _undoes(received: Change, sides: Sides) -> bool:
    """Whether the base has a received change and the file lacks it."""
    base, file = sides.base, sides.file
    if not file:
        return True
    if not base:
        return received.before is not None and received.after is None
    before, after = received.before, received.after
    if not (before and after and load_as(received.key, before)):
        return False

    def contains(version: Version) -> bool:
        return not any(differences(version, merge(before, version, after).version or version))

    return contains(base) and not contains(file)
