"""From the name that a person gives to the item that is meant."""

from collections.abc import Collection
from difflib import get_close_matches

from cleargraph.errors import InvalidRequest
from cleargraph_loaders.kinds.catalogue import KINDS
from cleargraph_loaders.kinds.item import Key, key_of, split_key
from cleargraph_loaders.messages import Message

_MOST_COMPARED = 5000


def candidates(name: str) -> list[Key]:
    """The keys that a name may stand for. It is an id, or `kind:id` where that is not enough."""
    return [*([name] if split_key(name)[0] in KINDS else []), *(key_of(kind, name) for kind in KINDS)]


def pick(name: str, keys: Collection[Key], absent: Message) -> Key:
    """The one key among some that a name stands for. `absent` completes a sentence that begins with the name."""
    found = [key for key in candidates(name) if key in keys]
    if len(found) == 1:
        return found[0]
    if found:
        raise InvalidRequest(Message("{name} names several items. Say {keys}.", name=name, keys=" or ".join(found)))
    ids = [split_key(key)[1] for key in keys]
    if len(ids) > _MOST_COMPARED:
        ids = [id for id in ids if id[:2].lower() == name[:2].lower()][:_MOST_COMPARED]
    if near := get_close_matches(name, ids, n=1):
        raise InvalidRequest(Message("{name} {absent}. Did you mean {near}?", name=name, absent=absent, near=near[0]))
    raise InvalidRequest(Message("{name} {absent}.", name=name, absent=absent))
