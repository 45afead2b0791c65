"""The course of every edit: sync, work out the new versions, write them all or none, and sync again."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from cleargraph.editing.flagged import flagged_facts
from cleargraph.editing.results import EditResult
from cleargraph.errors import Refused
from cleargraph.graph.log import Change
from cleargraph.site import Site
from cleargraph.sync.operations import PLAN, write_files
from cleargraph.sync.options import Options
from cleargraph.sync.report import Report
from cleargraph.sync.run import Syncer, open_syncer
from cleargraph_loaders.changes.merge import Side
from cleargraph_loaders.kinds.item import Key, Version, split_key
from cleargraph_loaders.messages import Message


@dataclass
class Ontology:
    """The items as the files have them once they are in step with the graph."""

    syncer: Syncer
    report: Report

    @cached_property
    def versions(self) -> dict[Key, Version]:
        """Of an item whose file cannot be loaded, the last good version."""
        local = {key: item.version if item else None for key, item in self.report.survey.changed.items()}
        arriving = {key: change.after for key, change in self.report.to_files.items()}
        return {key: version for key, version in (self.syncer.base.all() | local | arriving).items() if version}

    def on_disk(self, key: Key) -> Version | None:
        """An item's file, even one that cannot be loaded."""
        if (trouble := self.report.survey.unreadable.get(key)) and trouble.data is not None:
            return Version(trouble.path, trouble.data)
        return self.versions.get(key)


@dataclass
class Proposal:
    """What an edit comes to."""

    versions: Mapping[Key, Version | None]
    renamed: Mapping[Key, Key] = field(default_factory=dict)
    overrules: bool = False
    """Whether it settles whatever holds these items up."""


def perform(site: Site, propose: Callable[[Ontology], Proposal], dry_run: bool) -> EditResult:
    """Make an edit, or show it."""
    with open_syncer(site, scan=True) as syncer:
        ontology = Ontology(syncer, report := syncer.run(PLAN if dry_run else Options()))
        proposal = propose(ontology)
        changes = [Change(key, ontology.on_disk(key), version) for key, version in sorted(proposal.versions.items())]
        changes = [change for change in changes if change.before != change.after]
        held = {*report.held, *report.held_in_graph, *report.survey.unreadable, *report.survey.doubled}
        blocking = report.conflicts.keys() | (set() if proposal.overrules else held)
        if blocked := sorted(proposal.versions.keys() & blocking):
            message = Message(
                "This touches {id}, which is in conflict or held. Settle that first; see `cleargraph status`.",
                id=split_key(blocked[0])[1],
            )
            raise Refused(message)
        if proposal.versions and not dry_run:
            write_files(syncer, changes)
            take: dict[Key, Side] = dict.fromkeys(proposal.versions.keys() & held, "file")
            report = syncer.run(Options(meant=proposal.versions.keys(), renamed=proposal.renamed, take=take))
        return EditResult(
            changes=Report(to_files={change.key: change for change in changes}).diffs(),
            flagged_facts=flagged_facts(ontology.versions, proposal.versions),
            **report.open_items(),
        )
