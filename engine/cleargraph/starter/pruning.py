"""Removing the graphs and state of workspaces whose folder is gone."""

import shlex
import shutil
from contextlib import suppress

from cleargraph.errors import CleargraphError, Refused
from cleargraph.progress import Progress, silent
from cleargraph.results import Result
from cleargraph.server.folder import ServerFolder
from cleargraph.settings import Settings
from cleargraph.site import Site
from cleargraph.starter.servers import is_gone, known_sites
from cleargraph.sync.operations import left_alone_in
from cleargraph.sync.options import Options
from cleargraph.sync.run import open_syncer
from cleargraph.sync.survey import Survey
from cleargraph_loaders.messages import Message


class Kept(Result):
    """A workspace whose folder is gone, and why its graph stays."""

    workspace: str
    reason: Message


class Pruned(Result):
    """What was removed, or would be, by the path that each workspace had."""

    removed: list[str]
    kept: list[Kept]


def prune(
    settings: Settings | None = None, progress: Progress = silent, *, dry_run: bool = False, force: bool = False
) -> Pruned:
    """Each graph's server is started, to look for edits that no file has. With `force` they are given up."""
    removed, kept = [], []
    for site in known_sites(settings or Settings.from_environment(), progress):
        if is_gone(site.root):
            try:
                forget(site, dry_run=dry_run, force=force)
                removed.append(str(site.root))
            except Refused as refusal:
                kept.append(Kept(workspace=str(site.root), reason=refusal.message))
    return Pruned(removed=removed, kept=kept)


def forget(site: Site, *, dry_run: bool = False, force: bool = False) -> None:
    """Remove the state and private graph of a workspace that has no files. Raises `Refused` if they are needed."""
    with site.locked():
        if guests := site.guests:
            raise Refused(
                Message(
                    "Other workspaces use its graph: {guests}. Run `cleargraph disconnect` in each first.",
                    guests=", ".join(map(str, guests)),
                )
            )
        if not force and ServerFolder(site.server().status().folder).data.exists():
            _refuse_if_edited(site)
        if dry_run:
            return
        site.server().remove()
    # After the lock, which Windows cannot delete while it is held.
    shutil.rmtree(site.folder)


def _refuse_if_edited(site: Site) -> None:
    was_running = site.server().status().running
    try:
        items, others = _unsaved(site)
    except CleargraphError as error:
        raise Refused(
            Message(
                "Its graph could not be checked. {cause} `cleargraph server prune --force` removes it anyway.",
                cause=error.message,
            )
        ) from error
    finally:
        site.close()
        if not was_running:
            with suppress(CleargraphError):
                site.server().stop()
    if items or others:
        raise Refused(
            Message(
                "Its graph holds what no file has (edited items: {items}; nodes and edges of your own: {others}). "
                "To get the files back, create the folder {clear} and run "
                "`cleargraph -C {root} resolve --all --take graph`. `cleargraph server prune --force` gives it up.",
                items=items,
                others=others,
                clear=str(site.root / "clear"),
                root=shlex.quote(str(site.root)),
            )
        )


def _unsaved(site: Site) -> tuple[int, int]:
    """How many items differ between graph and base, and how much else the graph holds."""
    # The plan is for files that still equal the base. It reads none, so any folder can stand in for theirs.
    site.clear = site.folder
    with open_syncer(site) as syncer:
        report = syncer.run(Options(mode="plan"), Survey())
    others = left_alone_in(syncer.graph)
    items = {*report.to_files, *report.conflicts, *report.held, *report.held_in_graph}
    return len(items), others.unlabelled + sum(others.labels.values()) + sum(others.edge_types.values())
