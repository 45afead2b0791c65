"""From the plan for a batch to what is done: whatever must not travel yet is held."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cleargraph.errors import Refused
from cleargraph.graph.log import Cursor
from cleargraph.sync.base import Base, Standing
from cleargraph.sync.guards import Guards
from cleargraph.sync.kept import Kept
from cleargraph.sync.options import Options
from cleargraph.sync.plan import Plan, Sides
from cleargraph.sync.renames import arriving_renames, plan_with_renames
from cleargraph.sync.report import Hold, resolve_command
from cleargraph.sync.survey import Survey
from cleargraph_loaders.kinds.catalogue import load_as
from cleargraph_loaders.kinds.item import Key, Version
from cleargraph_loaders.meaning.units import Units
from cleargraph_loaders.messages import Message


@dataclass
class Decision:
    """A plan, and the items that were taken out of it."""

    keys: Sequence[Key]
    plan: Plan
    held: dict[Key, Hold] = field(default_factory=dict)
    standings: dict[Key, Standing] = field(default_factory=dict)
    """Every item that is still open once the graph has committed."""
    guarded: Collection[Key] = ()
    """The deletes that count towards the stop."""

    def hold(self, holds: Mapping[Key, Hold], standing: Standing = "held") -> None:
        """Take items out of the plan."""
        for key, hold in holds.items():
            self.plan.withdraw(key)
            self.held[key], self.standings[key] = hold, standing

    def obstacle(self, key: Key) -> Message | None:
        """Why the graph's version of an item cannot reach its file."""
        if self.standings.get(key) == "stopped":
            return Message("It is one of many deletes. If you mean them, run it again with --allow-deletes.")
        if key in self.held:
            return self.held[key].reason
        if key in self.plan.conflicts:
            return Message("It is in conflict with its file. See `cleargraph status`.")
        if key not in self.plan.bases:
            return Message("Its file cannot be loaded. See `cleargraph status`.")
        return None


@dataclass
class Situation:
    """The workspace's side of a sync."""

    base: Base
    kept: Kept
    guards: Guards
    survey: Survey
    standings: dict[Key, Standing]
    units: Units
    branch: str | None
    locked: dict[Key, Hold] = field(default_factory=dict)
    """Items that another client's open transaction keeps from being written."""
    discarded: Path | None = None
    """Where the held edits that this sync undid are written down."""

    @property
    def switched(self) -> bool:
        """Whether git is on another branch than at the last sync."""
        return None not in (self.base.branch, self.branch) and self.base.branch != self.branch

    def stage(self, cursor: Cursor, decision: Decision, deferred: Collection[Key]) -> None:
        """Before the graph commits. All but the new base is harmless if it then does not."""
        self.kept.add("sent", (change for change in decision.plan.to_graph.values() if change.before))
        waiting: dict[Key, Standing] = {key: self.standings.get(key, "waiting") for key in deferred}
        self.base.set_open(waiting | decision.standings)
        self.base.stage(cursor, decision.plan.bases, self.survey.stamps)


def decide(
    keys: Sequence[Key],
    graph: Mapping[Key, Version | None],
    former: Mapping[Key, Sequence[Key]],
    held_in_graph: Collection[Key],
    situation: Situation,
    options: Options,
) -> Decision:
    """Plan some items, given their versions in the graph and the keys that they had there before."""
    survey, bases = situation.survey, situation.base.get(keys)
    sides: dict[Key, Sides] = {}
    damaged: dict[Key, Hold] = {}
    for key in keys:
        base, item, record = bases.get(key), survey.changed.get(key), graph.get(key)
        file = base if key not in survey.changed else item.version if item else None
        if trouble := survey.unreadable.get(key):
            if options.take.get(key) != "graph" or trouble.data is None or not record:
                continue
            base = file = Version(trouble.path, trouble.data)
        if (key in held_in_graph or key in situation.locked) and file != base:
            continue
        if record and record not in (base, file) and not load_as(key, record):
            if options.take.get(key) != "file":
                damaged[key] = _hold_damaged(key, file)
                continue
            base = record
        sides[key] = Sides(base, file, record, situation.standings.get(key) == "deleted")

    renames = arriving_renames(sides, former)
    if situation.guards.shared and situation.branch:
        sides |= situation.guards.rebased([key for key in sides if options.take.get(key) == "graph"], sides)
    decision = Decision(keys, plan_with_renames(sides, renames, options.take))
    for key in survey.unreadable.keys() & decision.plan.bases.keys():
        del decision.plan.bases[key]  # A file that cannot be loaded never becomes the base.
    decision.hold(damaged)
    if options.mode != "trial":
        _guard(decision, sides, {*renames, *options.take, *options.meant}, situation, options)
    _note_standings(decision, sides)
    return decision


def _guard(
    decision: Decision, sides: Mapping[Key, Sides], chosen: set[Key], situation: Situation, options: Options
) -> None:
    """What is `chosen` has a person's word, or is no loss."""
    planned, guards, survey = decision.plan, situation.guards, situation.survey
    if situation.switched and not options.confirmed and options.mode != "plan":
        waiting = [key for key, side in sides.items() if side.graph not in (side.base, side.file)]
        if waiting and options.mode == "both":
            raise branch_changed(situation)
        reason = Message(
            "Its edit in the graph was not received before git left {branch}.", branch=situation.base.branch
        )
        hold = Hold(None, reason, Message("Run `cleargraph sync`."))
        decision.hold({key: hold for key in waiting if sides[key].file != sides[key].base})
    reason, remedy = Message("It has two files."), Message("Rename or remove one of them.")
    decision.hold({key: Hold(None, reason, remedy) for key in survey.doubled & planned.to_files.keys()})
    if guards.shared and situation.branch and not options.confirmed:
        decision.hold(guards.hold_undone_by_git(planned.to_graph.keys() - chosen, sides))
    if not options.allow_deletes:
        deletes = {k: c for k, c in guards.guarded_deletes(planned, survey.tree_missing).items() if k not in chosen}
        decision.hold(guards.stop_deletes(deletes, planned, situation.standings, survey.tree_missing), "stopped")
        decision.guarded = deletes.keys()


def _note_standings(decision: Decision, sides: Mapping[Key, Sides]) -> None:
    planned = decision.plan
    for key in decision.keys:
        if key in planned.conflicts:
            decision.standings[key] = "deleted" if sides[key].deleted_once and not sides[key].file else "conflict"
        elif key in planned.to_files or key not in planned.bases:
            decision.standings.setdefault(key, "waiting")


def _hold_damaged(key: Key, file: Version | None) -> Hold:
    return Hold(
        file.path if file else None,
        Message("What the graph has recorded for it is not a valid file at a valid path."),
        Message("Replace that with `{command}`.", command=resolve_command(key, "file")),
    )


class BranchChanged(Refused):
    """git has switched branches, and a sync would carry changes across."""


def branch_changed(situation: Situation) -> BranchChanged:
    """The refusal to sync after a switch."""
    branches = {"old": situation.base.branch, "new": situation.branch}
    if situation.guards.shared:
        return BranchChanged(
            Message(
                "git has switched from {old} to {new}, and the graph is shared. Switch back, or look at "
                "`cleargraph status` and publish this branch with `cleargraph sync --confirm`.",
                **branches,
            )
        )
    return BranchChanged(
        Message(
            "git has switched from {old} to {new}, and the graph has edits that no file has yet. Switch back "
            "to receive them there, or receive them here with `cleargraph sync --confirm`.",
            **branches,
        )
    )
