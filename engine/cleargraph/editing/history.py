"""`Workspace.history`."""

from collections.abc import Iterator
from itertools import islice

from cleargraph.editing.past import Sync, earlier_versions, joined, read_log, syncs
from cleargraph.editing.perform import Ontology, Proposal, perform
from cleargraph.editing.results import EarlierVersion, EditResult, LogEntry, LoggedChange
from cleargraph.errors import InvalidRequest, Refused
from cleargraph.graph.log import KEPT_DAYS, Change, Entry
from cleargraph.site import Site
from cleargraph.sync.guards import too_many
from cleargraph.sync.naming import candidates, pick
from cleargraph.sync.operations import PLAN
from cleargraph.sync.report import about, action_of, differences_in, path_of
from cleargraph.sync.run import open_syncer
from cleargraph.view import fresh_view
from cleargraph_loaders.changes.merge import merge
from cleargraph_loaders.kinds.catalogue import load_as
from cleargraph_loaders.kinds.item import Key, Version, split_key
from cleargraph_loaders.messages import Message


class History:
    """The last 30 days. An id may be given as `kind:id`."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def log(self, id: str | None = None, *, limit: int = 20) -> list[LogEntry]:
        """What changed in the graph, when and from where, newest first."""
        keys = set(candidates(id)) if id else None

        def read(entries: Iterator[Entry]) -> list[LogEntry]:
            wanted = (sync for sync in syncs(entries) if keys is None or keys & sync.changes.keys())
            return [_log_entry(sync, keys) for sync in islice(wanted, limit)]

        return read_log(fresh_view(self._site).graph, read)

    def versions(self, id: str) -> list[EarlierVersion]:
        """The versions of an item that `restore` can bring back, from the log and from this workspace's own store."""
        with open_syncer(self._site, scan=True) as syncer:
            now = Ontology(syncer, syncer.run(PLAN))
            key, versions = earlier_versions(now, id)
            return [
                EarlierVersion(
                    number=number,
                    replaced_at=at,
                    path=f"clear/{version.path}",
                    differences=differences_in(Change(key, now.on_disk(key), version)),
                )
                for number, (at, version) in enumerate(versions, 1)
            ]

    def restore(self, id: str, *, version: int = 1, dry_run: bool = False) -> EditResult:
        """Bring back an earlier version of an item, deleted or not. 1 is the one that was replaced last."""

        def propose(now: Ontology) -> Proposal:
            key, versions = earlier_versions(now, id)
            if not 0 < version <= len(versions):
                raise InvalidRequest(Message("The versions of {id} are 1 to {count}.", id=id, count=len(versions)))
            return Proposal({key: versions[version - 1][1]}, overrules=True)

        return perform(self._site, propose, dry_run)

    def undo(
        self, sync: int, *, id: str | None = None, allow_deletes: bool = False, dry_run: bool = False
    ) -> EditResult:
        """Undo a whole sync, keeping later changes. With an id, put that item alone back as it was before it."""

        def propose(now: Ontology) -> Proposal:
            later, entries = read_log(now.syncer.graph, lambda log: _split(log, sync))
            if not entries:
                message = Message("The log of the last {days} days has no sync {sync}.", days=KEPT_DAYS, sync=sync)
                raise InvalidRequest(message)
            changes = joined(entries).changes
            if id:
                key = pick(id, changes, Message("was not changed by that sync"))
                return Proposal({key: changes[key].before}, overrules=True)
            versions = {key: _undone(change, now.versions.get(key), later.get(key)) for key, change in changes.items()}
            deletes = sum(version is None for version in versions.values())
            if too_many(deletes, len(now.versions)) and not (allow_deletes or dry_run):
                raise Refused(
                    Message("That deletes {count} items. If you mean it, add --allow-deletes.", count=deletes)
                )
            return Proposal(versions, overrules=True)

        return perform(self._site, propose, dry_run)


def _log_entry(sync: Sync, keys: set[Key] | None) -> LogEntry:
    changes = [
        LoggedChange(
            **about(key, path_of(change.after, change.before)),
            action=action_of(change),
            differences=differences_in(change) if keys and change.before else None,
        )
        for key, change in sorted(sync.changes.items())
        if keys is None or key in keys
    ]
    author = Message("{name}", name=sync.author) if sync.author else Message("another Cypher client")
    return LogEntry(sync=sync.number, at=sync.at, author=author, changes=changes)


def _split(log: Iterator[Entry], sync: int) -> tuple[dict[Key, Version | None], list[Entry]]:
    """What later syncs found the items to be, and the revisions of this one."""
    found: dict[Key, Version | None] = {}
    own = []
    for entry in log:
        if entry.revision < sync:
            break
        if entry.sync == sync:
            own.append(entry)
        else:
            found |= {change.key: change.before for change in entry.changes}
    return found, own


def _undone(change: Change, present: Version | None, found_later: Version | None) -> Version | None:
    """An item without one change, but with all that came after."""
    before, after = change.before, change.after
    if after and not before:
        after = found_later or present  # The log has no text for a new item.
    if present in (after, before):
        return before
    if not present:
        return None
    if before and after and load_as(change.key, before) and load_as(change.key, after):
        version, clashes = merge(after, present, before)
        if not clashes:
            return version
    raise Refused(
        Message(
            "{id} has changed again since, in the same place. Nothing changed. "
            "Put it back alone, by giving its id as well, and then undo the rest.",
            id=split_key(change.key)[1],
        )
    )
