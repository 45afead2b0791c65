"""Changes that are possible but probably not meant. They are taken out of a plan and held."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from cleargraph.graph.log import Change
from cleargraph.site import Site
from cleargraph.sync.base import Base, Standing
from cleargraph.sync.git import Index
from cleargraph.sync.kept import Kept, KeptChange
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
                    "or get them back with `cleargraph resolve --deletes --take {side}`. "
                    "`cleargraph log` shows what has gone through already, and `restore --sync` undoes that.",
                    side=keep,
                )
                held[key] = Hold(path_of(change.before), reason, remedy, is_delete=True)
        return held

    def hold_undone_by_git(self, keys: Collection[Key], sides: Mapping[Key, Sides]) -> dict[Key, Hold]:
        """Among files bound for the graph, those in which git has undone a change that came from there."""
        reason = Message("git has put the file back to a state without a change that came from the shared graph.")
        return {
            key: Hold(
                path_of(sides[key].file, sides[key].base),
                reason,
                Message(
                    "Get the change again with `{again}`, or undo it for everyone with `cleargraph sync --confirm`.",
                    again=resolve_command(key, "graph"),
                ),
            )
            for key in self._undone_by_git(keys, sides)
        }

    def rebased(self, keys: Collection[Key], sides: Mapping[Key, Sides]) -> dict[Key, Sides]:
        """Such files against the earlier version that they most likely grew from, so that what git added merges."""
        rebased = {}
        for key in self._undone_by_git(keys, sides):
            earlier = [v for kept in self.kept.of([key]) if (v := kept.change.before) and load_as(key, v)]
            if earlier and (file := sides[key].file):
                nearest = min((sum(1 for _ in differences(v, file)), index) for index, v in enumerate(earlier))
                rebased[key] = sides[key]._replace(base=earlier[nearest[1]])
        return rebased

    def _undone_by_git(self, keys: Collection[Key], sides: Mapping[Key, Sides]) -> set[Key]:
        undone = [k for k in self.kept.of(keys) if k.origin == "received" and _undoes(k.change, sides[k.change.key])]
        index = Index(self.site.root)

        def is_gits_doing(received: KeptChange) -> bool:
            now = sides[received.change.key]
            path = str(path_of(now.file, now.base))
            if path not in index.edited_by_hand:
                return True
            # Someone may have gone on to edit a file that git had put back.
            data = index.content(path) if index.written_at(path) > received.at else None
            recorded = Version(path, data) if data else None
            valid = recorded is not None and load_as(received.change.key, recorded) is not None
            return valid and _undoes(received.change, now._replace(file=recorded))

        return {kept.change.key for kept in undone if is_gits_doing(kept)}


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
