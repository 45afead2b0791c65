"""`Workspace.edit`."""

from cleargraph.editing import refactor
from cleargraph.editing.perform import perform
from cleargraph.editing.results import EditResult
from cleargraph.site import Site


class Edit:
    """Each edit syncs, changes every file concerned or none, and syncs again. An id may be given as `kind:id`."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def rename(self, id: str, new_id: str, *, dry_run: bool = False) -> EditResult:
        """Give an item another id. Every reference follows, and no fact is flagged."""
        return perform(self._site, lambda now: refactor.rename(now.versions, id, new_id), dry_run)

    def move(self, id: str, parent: str | None, *, dry_run: bool = False) -> EditResult:
        """Put a concept or entity, with its folder, under another parent or at the top."""
        return perform(self._site, lambda now: refactor.move(now.versions, id, parent), dry_run)

    def merge(self, id: str, into: str, *, dry_run: bool = False) -> EditResult:
        """Fold an item into another, which takes over its children, names, edges and references."""
        return perform(self._site, lambda now: refactor.merge(now.versions, id, into), dry_run)

    def deprecate(self, id: str, replaced_by: str | None = None, *, dry_run: bool = False) -> EditResult:
        """Set a concept's or relation's status, and perhaps its replacement. References stay as they are."""
        return perform(self._site, lambda now: refactor.deprecate(now.versions, id, replaced_by), dry_run)
