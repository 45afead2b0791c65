"""Joining a workspace to a shared graph, and leaving it."""

from contextlib import closing
from pathlib import Path

from cleargraph.errors import InvalidRequest, Refused
from cleargraph.settings import Address
from cleargraph.site import Site, Target, find_root
from cleargraph.sync.operations import PLAN, status
from cleargraph.sync.options import Options
from cleargraph.sync.results import Status
from cleargraph.sync.run import open_syncer
from cleargraph_loaders.messages import Message


def connect(site: Site, other: Address | Path, dry_run: bool) -> Status:
    """Use another graph from now on, and say what the first sync with it will do."""
    target = other if isinstance(other, Address) else _graph_of(site, find_root(other))
    if site.settings.outside and site.base_path(target) != site.base_path():
        raise Refused(Message("CLEARGRAPH_URI is set, and would be used instead. Unset it first."))
    with site.locked(), closing(Site(site.root, site.settings, site.progress, trying=target, beside=site)) as trial:
        if site.base_path(target) != site.base_path():
            _refuse_to_strand_edits(site)
            # A base from an earlier time on this graph would turn every file that has gone since into a delete.
            site.base_path(target).unlink(missing_ok=True)
        preview = status(trial)
        if not dry_run:
            site.set_connection(target)
        return preview


def disconnect(site: Site) -> bool:
    """Go back to the private graph, which the next command brings up to date. False if there was no connection."""
    with site.locked():
        connected = site.connected_to is not None
        site.set_connection(None)
    if site.settings.outside:
        raise Refused(Message("CLEARGRAPH_URI still names a server. Unset it to use the private graph."))
    return connected


def _graph_of(site: Site, root: Path) -> Target:
    with closing(Site(root, site.settings, site.progress)) as host:
        target = host.target
        if target == site.root or root == site.root:
            raise InvalidRequest(Message("That is this workspace's own graph."))
        if not host.shared:
            # A private graph lags behind its files until something reads it.
            with open_syncer(host) as syncer:
                syncer.run(Options(mode="carry"))
    return target


def _refuse_to_strand_edits(site: Site) -> None:
    if site.shared or not site.base_path().exists():
        return
    with open_syncer(site, scan=True) as syncer:
        report = syncer.run(PLAN)
    if report.to_files or report.conflicts or report.held_in_graph or report.held:
        raise Refused(Message("The private graph has edits that no file has. Run `cleargraph sync` first."))
