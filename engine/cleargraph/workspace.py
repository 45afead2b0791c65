"""The library's front door. It only wires the parts together."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from cleargraph.progress import Progress, silent
from cleargraph.settings import Address, Settings
from cleargraph.site import Site, find_root
from cleargraph.sync import operations, sharing
from cleargraph.sync.options import Options
from cleargraph.sync.results import Diff, Status, SyncResult
from cleargraph_loaders.tree.tracker import Tracker

# Each command pays for what it imports, so the other parts are imported when they are first used.
if TYPE_CHECKING:
    from cleargraph.editing.edit import Edit
    from cleargraph.editing.history import History
    from cleargraph.find.find import Find
    from cleargraph.querying.operations import QueryOptions
    from cleargraph.querying.results import QueryResult, Schema
    from cleargraph.validation.checks import Checks
    from cleargraph.validation.operations import ValidateOptions
    from cleargraph.validation.results import ValidationResult
    from cleargraph.watching.watch import WatchEvent
    from cleargraph_loaders.tree.early import EarlyScan


class Workspace:
    """A folder that holds a `clear/` tree, and its graph. Safe to share between threads.

    `path` may be anywhere inside the workspace. Nothing is started until an operation needs it.
    With `watch`, reading operations do not scan the tree: the operating system reports changes to it.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] = ".",
        *,
        settings: Settings | None = None,
        progress: Progress = silent,
        watch: bool = False,
        _early_scan: EarlyScan | None = None,
    ) -> None:
        self._site = Site(find_root(Path(path)), settings or Settings.from_environment(), progress)
        self._site.tracker = Tracker(self._site.clear) if watch else None
        self._site.early_scan = _early_scan

    @property
    def root(self) -> Path:
        """The folder that holds `clear/`."""
        return self._site.root

    def sync(
        self, *, dry_run: bool = False, allow_deletes: bool = False, confirm: bool = False, full: bool = False
    ) -> SyncResult:
        """Carry changes both ways. `confirm` accepts what git did; `full` reads every file and node."""
        options = Options("plan" if dry_run else "both", allow_deletes, confirmed=confirm, reread=full)
        return operations.sync(self._site, options)

    def status(self) -> Status:
        """What a sync would do, and what in the graph it leaves alone."""
        return operations.status(self._site)

    def diff(self, id: str | None = None) -> Diff:
        """What a sync would do, field by field."""
        return operations.diff(self._site, id)

    def unsettled(self, ids: Sequence[str] | None = None) -> Diff:
        """The conflicts, with their base, file and graph values, and the held items."""
        return operations.unsettled(self._site, ids)

    def resolve(
        self, ids: str | Sequence[str] | None, *, take: Literal["file", "graph"] | Path, only_deletes: bool = False
    ) -> SyncResult:
        """Settle conflicts and held items, all of them if `ids` is None, with a side or an edited file."""
        return operations.resolve(self._site, [ids] if isinstance(ids, str) else ids, take, only_deletes)

    def watch(self, *, stop: threading.Event | None = None, findings: bool = True) -> Iterator[WatchEvent]:
        """Sync whenever either side changes, and yield what happens, until `stop` is set."""
        from cleargraph.watching.watch import watch

        return watch(self._site, stop or threading.Event(), findings)

    def connect(self, other: Address | str | os.PathLike[str], *, dry_run: bool = False) -> Status:
        """Share a server's graph, or another workspace's. Returns what the first sync will do."""
        return sharing.connect(self._site, other if isinstance(other, Address) else Path(other), dry_run)

    def disconnect(self) -> bool:
        """Go back to the private graph, keeping every file. False if there was no connection."""
        return sharing.disconnect(self._site)

    def query(
        self, cypher: str, params: Mapping[str, Any] | None = None, **options: Unpack[QueryOptions]
    ) -> QueryResult:
        """Run a statement. It may only read, unless `write` is set; then the files are written before it returns."""
        from cleargraph.querying.operations import query

        return query(self._site, cypher, params or {}, **options)

    def schema(self) -> Schema:
        """The labels, edge types and properties in use."""
        from cleargraph.querying.operations import schema

        return schema(self._site)

    def validate(self, **options: Unpack[ValidateOptions]) -> ValidationResult:
        """Check every file, and the ontology as a whole."""
        from cleargraph.validation.operations import validate

        return validate(self._site, **options)

    @property
    def checks(self) -> Checks:
        """Rules, the baseline, and checks before writing."""
        from cleargraph.validation.checks import Checks

        return Checks(self._site)

    @property
    def find(self) -> Find:
        """Looking things up without Cypher."""
        from cleargraph.find.find import Find

        return Find(self._site)

    @property
    def edit(self) -> Edit:
        """Changes that touch several files."""
        from cleargraph.editing.edit import Edit

        return Edit(self._site)

    @property
    def history(self) -> History:
        """What changed, and bringing it back."""
        from cleargraph.editing.history import History

        return History(self._site)

    def close(self) -> None:
        """Close the connections. The workspace connects again if it is used."""
        self._site.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
