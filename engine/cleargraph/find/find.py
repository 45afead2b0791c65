"""`Workspace.find`."""

from cleargraph.errors import InvalidRequest
from cleargraph.find.details import gather
from cleargraph.find.outline import Hierarchy
from cleargraph.find.results import Details, Outline
from cleargraph.graph.connection import Transaction
from cleargraph.querying.items import item_named
from cleargraph.site import Site
from cleargraph.sync.run import open_syncer
from cleargraph.view import fresh_view
from cleargraph_loaders.kinds.item import split_key
from cleargraph_loaders.messages import Message

_HIERARCHIES = {"concept": "find/concepts", "entity": "find/entities"}
_MOST = 1_000_000


class Find:
    """Looking things up without Cypher. An `id` may be written `kind:id`, and must be where two items share it."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def show(self, id: str, *, limit: int = 20) -> Details:
        """An item with its edges, and the knowledge about it. Each list is cut at `limit`, and says its total."""
        _check_limit(limit)
        view = fresh_view(self._site)
        key, handle = view.graph.read(lambda tx: item_named(tx, id))
        fields = view.graph.read(lambda tx: gather(tx, key, handle, limit))
        with open_syncer(self._site) as syncer:
            version = syncer.base.get([key]).get(key)
        return Details(**fields, path=f"clear/{version.path}" if version else None, notices=view.notices)

    def tree(
        self,
        id: str | None = None,
        *,
        depth: int | None = None,
        limit: int = 50,
        instances: bool = False,
        entities: bool = False,
    ) -> Outline:
        """The concepts below a concept, the parts of an entity, or with no id all concepts or all `entities`.

        `instances` lists each concept's entities too. `limit` applies to each list of children.
        """
        _check_limit(limit)
        if depth is not None and depth < 0:
            raise InvalidRequest(Message("The depth cannot be negative."))
        view = fresh_view(self._site)

        def lay_out(tx: Transaction) -> Outline:
            kinds = ["entity"] if entities else list(_HIERARCHIES)
            kind, root = split_key(item_named(tx, id, kinds)[0]) if id is not None else (kinds[0], None)
            hierarchy = Hierarchy(kind, tx.value(_HIERARCHIES[kind]), root)
            wanted = instances and kind == "concept"
            rows = tx.value("find/instances", ids=list(hierarchy.homes), limit=limit) if wanted else ()
            lines = hierarchy.lines(depth, limit, {concept: (total, first) for concept, total, first in rows})
            return Outline(lines=list(lines), hidden=max(len(hierarchy.roots) - limit, 0), notices=view.notices)

        return view.graph.read(lay_out)


def _check_limit(limit: int) -> None:
    if not 1 <= limit <= _MOST:
        raise InvalidRequest(Message("The limit must be between 1 and {most:,}.", most=_MOST))
