"""From a name that a person typed to an item's node."""

from collections.abc import Collection

from cleargraph.errors import InvalidRequest
from cleargraph.graph.connection import Transaction
from cleargraph.sync.naming import candidates, pick
from cleargraph_loaders.kinds.catalogue import KINDS
from cleargraph_loaders.kinds.item import Key, key_of, split_key
from cleargraph_loaders.messages import Message

_MOST_OFFERED = 5


def item_named(tx: Transaction, name: str, kinds: Collection[str] = KINDS) -> tuple[Key, str]:
    """The key and element id of the item that `id` or `kind:id` names. Raises `InvalidRequest`, with what is near."""
    name = name.encode(errors="replace").decode()
    keys, labels = candidates(name), [KINDS[kind].label for kind in kinds]
    nodes = tx.value("find/named", ids=sorted({split_key(key)[1] for key in keys}))
    found = {key_of(label, id): handle for label, id, handle in nodes if label in labels and key_of(label, id) in keys}
    absent = Message("is not in the graph")
    if found:
        key = pick(name, found, absent)
        return key, found[key]
    if others := sorted(label.lower() for label, _, _ in nodes if label != "Missing"):
        raise InvalidRequest(
            Message(
                "{name} is of the kind {kind}, and this takes: {kinds}.",
                name=nodes[0][1],
                kind=others[0],
                kinds=", ".join(kinds),
            )
        )
    if nodes:
        raise InvalidRequest(
            Message("Items refer to {name}, but it has no file. `cleargraph validate` lists them.", name=name)
        )
    groups = tx.rows("find/near", name=name, labels=labels)
    if called := sorted(id for group in groups for id in group["called"]):
        near = " or ".join(called[:_MOST_OFFERED])
        raise InvalidRequest(Message("{name} is not an id. Did you mean {near}?", name=name, near=near))
    # None of these has the name, so `pick` can only say which is nearest, unless one was created just now.
    pick(name, {key_of(group["label"], id) for group in groups for id in group["ids"]}, absent)
    return item_named(tx, name, kinds)
