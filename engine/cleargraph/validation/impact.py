"""What depends on an item."""

from cleargraph.errors import InvalidRequest
from cleargraph.graph.connection import Transaction
from cleargraph.graph.nodes import claimed_key, locate
from cleargraph.site import Site
from cleargraph.sync.run import open_syncer
from cleargraph.sync.survey import Survey
from cleargraph.validation.inspection import with_changes
from cleargraph.validation.results import Dependent, Impact
from cleargraph.validation.running import Runner
from cleargraph.view import on_local_state
from cleargraph_loaders.kinds.catalogue import KINDS
from cleargraph_loaders.kinds.item import Key, key_of, split_key
from cleargraph_loaders.meaning.values import LONE_SURROGATE
from cleargraph_loaders.messages import Message

SECONDS = 60
_HOW = {
    "IS_A": "parent",
    "INSTANCE_OF": "type",
    "PART_OF": "container",
    "RELIES_ON": "definition",
    "ASSERTED_TYPE": "type",
}


def impact(site: Site, id: str) -> Impact:
    """As the files have it. `kind:id` chooses among items that share an id."""
    with open_syncer(site) as syncer:

        def work(survey: Survey, tx: Transaction | None) -> tuple[Key, list[Dependent]]:
            key, links = Runner(syncer.graph, tx, SECONDS).consult(lambda tx: _links(tx, id))
            versions = with_changes(syncer.base.get({source for source, _, _ in links}), survey)
            return key, [
                Dependent(
                    kind=split_key(source)[0],
                    id=split_key(source)[1],
                    how=_HOW.get(edge, edge.lower()) if edge.isupper() else f"object of {edge}",
                    through=through or None,
                    path=f"clear/{versions[source].path}" if source in versions else None,
                )
                for source, edge, through in links
            ]

        (key, dependents), view = on_local_state(syncer, work, SECONDS)
    order = list(KINDS)
    dependents.sort(key=lambda item: (order.index(item.kind), item.how, item.through is not None, item.id))
    return Impact(kind=split_key(key)[0], id=split_key(key)[1], dependents=dependents, notices=view.notices)


def _links(tx: Transaction, id: str) -> tuple[Key, list[tuple[Key, str, str]]]:
    keys = [key_of(kind, id) for kind in KINDS] + ([id] if split_key(id)[0] in KINDS else [])
    found = {} if LONE_SURROGATE.search(id) else locate(tx, keys)
    if not found:
        raise InvalidRequest(Message('No item has the id "{id}".', id=id))
    if len(found) > 1:
        choices = ", ".join(sorted(found))
        raise InvalidRequest(Message("Several items have that id. Name one of them: {choices}.", choices=choices))
    ((key, handle),) = found.items()
    rows = [row for name in ("dependents", "asserting_types") for row in tx.rows(f"validation/{name}", handle=handle)]
    return key, [(claimed_key("?", row["labels"], row) or "", row["edge"], str(row["through"])) for row in rows]
