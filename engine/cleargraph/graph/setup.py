"""Making a database ready for an ontology."""

from collections.abc import Collection

from cleargraph.errors import Refused, Unavailable
from cleargraph.graph.connection import Graph, Overtaken, Transaction
from cleargraph.graph.head import Head, read_head, write_head
from cleargraph.graph.nodes import BOOKKEEPING_LABELS, LABELS, TYPES
from cleargraph.graph.probe import next_seal, probe
from cleargraph.graph.statements import statement
from cleargraph_loaders.kinds.catalogue import KINDS
from cleargraph_loaders.messages import Message

_LAST_CONSTRAINT = "cleargraph_head"
_BOOKKEEPING_PROPERTIES = ("_lock", "_first", "_mark", "_data", "_nonces", *Head.__struct_encode_fields__)


def refuse_other_data(graph: Graph, known: bool) -> None:
    """For a database without a head. It is `known` if this workspace has synced with it before."""
    ours = _is_prepared(graph)
    if ours and known:
        return
    allowed = [*LABELS, *BOOKKEEPING_LABELS] if ours else []
    labels = graph.write(lambda tx: tx.value("schema/other_data", labels=allowed))
    # Another workspace may have begun to fill the database since the first look.
    if labels is not None and graph.write(read_head) is None:
        raise Refused(
            Message(
                "The database at {uri} holds other data, such as a node ({labels}). "
                "cleargraph needs a database of its own, and has changed nothing.",
                uri=graph.address.uri,
                labels="".join(f":{label}" for label in labels),
            )
        )


def start_books(graph: Graph, types: Collection[str], names: Collection[str], replacing: Head | None) -> None:
    """Give the database its constraints and empty bookkeeping, unless another workspace just has.

    `types` and `names` are the edge types and property names that the first sync is expected to use.
    """
    if not _is_prepared(graph):
        try:
            graph.write(_create_constraints)
        except (Unavailable, Overtaken):
            # Two workspaces that do this at once get in each other's way. The second finds it done.
            graph.write(_create_constraints)

    def start(tx: Transaction) -> None:
        tx.value("books/create_head")
        head = read_head(tx)
        if head and not (replacing and head.nonce == replacing.nonce):
            return
        # A wipe that was queued behind a sync misses the pages which that sync created.
        tx.value("books/drop_pages")
        built_in = (name for kind in KINDS.values() for name in kind.property_names)
        properties = dict.fromkeys([*_BOOKKEEPING_PROPERTIES, *built_in, *names], 0)
        labels = [*LABELS, *BOOKKEEPING_LABELS]
        tx.value("schema/create_names", labels=labels, types=[*TYPES, *types], properties=properties)
        last = probe(graph, wait=True)
        empty = tx.value("schema/other_data", labels=BOOKKEEPING_LABELS) is None
        write_head(tx, Head(seal=next_seal(tx, last, None) if empty else None))

    graph.write(start)


def _is_prepared(graph: Graph) -> bool:
    return _LAST_CONSTRAINT in graph.write(lambda tx: tx.value("schema/constraint_names"))


def _create_constraints(tx: Transaction) -> None:
    for command in statement("schema/constraints").split(";"):
        tx.inner.run(command).consume()
