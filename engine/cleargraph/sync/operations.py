"""Sync and its ways out, as the library offers them."""

from collections.abc import Collection, Sequence
from pathlib import Path

from cleargraph.errors import InvalidRequest, Refused
from cleargraph.graph.connection import Graph
from cleargraph.graph.log import Change
from cleargraph.graph.nodes import BOOKKEEPING_LABELS, LABELS, TYPES
from cleargraph.site import Site
from cleargraph.sync.naming import pick
from cleargraph.sync.options import Options
from cleargraph.sync.report import Report, path_of
from cleargraph.sync.results import Diff, LeftAlone, Status, SyncResult
from cleargraph.sync.run import Syncer, open_syncer
from cleargraph_loaders.changes.merge import Side
from cleargraph_loaders.kinds.catalogue import kind_at, kind_of, load
from cleargraph_loaders.kinds.item import Key, Version, key_of, split_key
from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Unloadable
from cleargraph_loaders.tree.names import SLUG

PLAN = Options(mode="plan")


def sync(site: Site, options: Options) -> SyncResult:
    """Sync both ways, or plan to."""
    with open_syncer(site, scan=True) as syncer:
        return SyncResult(**syncer.run(options).fields())


def status(site: Site) -> Status:
    """What a sync would do, and what it leaves alone."""
    with open_syncer(site, scan=True) as syncer:
        report = syncer.run(PLAN)
    left_alone = left_alone_in(syncer.graph)
    return Status(
        **report.fields(), stop=report.stop, graph=syncer.graph.address.uri, shared=syncer.shared, left_alone=left_alone
    )


def left_alone_in(graph: Graph) -> LeftAlone:
    """What a graph holds beside the ontology."""
    known = {"labels": [*LABELS, *BOOKKEEPING_LABELS], "types": TYPES, "slug": SLUG.pattern}
    labels, types = map(dict, graph.read(lambda tx: tx.value("schema/left_alone", **known)))
    return LeftAlone(unlabelled=labels.pop("", 0), labels=labels, edge_types=types)


def diff(site: Site, name: str | None) -> Diff:
    """What a sync would do, field by field, to every item or to one."""
    with open_syncer(site, scan=True) as syncer:
        report = syncer.run(PLAN)
    parts = {"changes": report.diffs(), **report.open_items()}
    return Diff(**{part: [x for x in xs if name in (None, x.id, f"{x.kind}:{x.id}")] for part, xs in parts.items()})


def unsettled(site: Site, names: Sequence[str] | None) -> Diff:
    """The conflicts and held items, all of them or some."""
    with open_syncer(site, scan=True) as syncer:
        report = syncer.run(PLAN)
    keys = _unsettled(report, names)
    parts = report.open_items().items()
    return Diff(
        changes=[], **{part: [x for x in xs if not names or key_of(x.kind, x.id) in keys] for part, xs in parts}
    )


def _unsettled(report: Report, names: Sequence[str] | None) -> set[Key]:
    keys = {*report.conflicts, *report.held, *report.held_in_graph, *report.survey.unreadable}
    return keys if names is None else {pick(name, keys, Message("is neither in conflict nor held")) for name in names}


def resolve(site: Site, names: Sequence[str] | None, take: Side | Path, only_deletes: bool) -> SyncResult:
    """Settle conflicts and held items, all of them if `names` is None, and sync."""
    with open_syncer(site, scan=True) as syncer:
        report = syncer.run(PLAN)
        keys = _unsettled(report, names)
        if only_deletes:
            keys &= {key for key, hold in report.held.items() if hold.is_delete}
        if isinstance(take, Path):
            return SyncResult(**_take_edited(syncer, report, keys, take).fields())
        if names is None:
            # Giving up the text of a file that cannot be loaded is decided file by file.
            keys -= report.survey.unreadable.keys()
        for key in keys if names is not None else ():
            _check_choice(report, key, take)
        return SyncResult(**syncer.run(Options(take=dict.fromkeys(keys, take))).fields())


def _check_choice(report: Report, key: Key, take: Side) -> None:
    id = split_key(key)[1]
    if take == "graph" and key in report.held_in_graph:
        reason = report.held_in_graph[key].reason
        raise Refused(Message("No file can hold what the graph has for {id}. {reason}", id=id, reason=reason))
    if take == "file" and key in report.survey.unreadable and key not in report.held_in_graph:
        reason = report.survey.unreadable[key].problems[0].message
        raise Refused(Message("The file of {id} cannot be loaded. {reason}", id=id, reason=reason))


def _take_edited(syncer: Syncer, report: Report, keys: Collection[Key], source: Path) -> Report:
    if len(keys) != 1 or (key := next(iter(keys))) not in report.conflicts:
        raise InvalidRequest(Message("An edited file settles one conflict, named by its id."))
    _, file, graph, _ = report.conflicts[key].sides
    try:
        version = Version(str(path_of(file, graph)), source.read_bytes())
        if load(version)[0].key != key:
            raise InvalidRequest(Message("{path} holds another item.", path=str(source)))
    except OSError as error:
        raise InvalidRequest(Message("Cannot read {path}: {cause}.", path=str(source), cause=error.strerror)) from error
    except Unloadable as error:
        raise Refused(Message("{path}: {cause}", path=str(source), cause=error.problems[0].message)) from error
    if version != file:
        write_files(syncer, [Change(key, file, version)])
    # The person has merged the graph's version by hand, so that is what the file is now an edit of.
    with syncer.base.database:
        syncer.base.put({key: graph})
    return syncer.run(Options(meant={key}))


def write_files(syncer: Syncer, changes: Sequence[Change]) -> None:
    """Make an edit of several files, whole or not at all. The next sync carries it to the graph."""
    by_key = {change.key: change for change in changes}
    for key, change in by_key.items():
        # An earlier version comes from the graph's log, which any client can write to.
        if change.after and kind_at(change.after.path) is not kind_of(key):
            raise Refused(Message("No {kind} can be stored at {path}.", kind=kind_of(key).name, path=change.after.path))
    for key, error in syncer.applier.write(changes, received=False).items():
        path = path_of(by_key[key].after, by_key[key].before)
        raise Refused(
            Message(
                "clear/{path} could not be written: {cause}. Nothing changed.",
                path=path,
                cause=error.strerror,
            )
        )
