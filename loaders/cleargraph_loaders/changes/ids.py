"""Which ids a new or renamed item may take."""

from collections.abc import Iterable

from cleargraph_loaders.kinds.catalogue import KINDS, kind_of
from cleargraph_loaders.kinds.item import Key, split_key
from cleargraph_loaders.kinds.models import Fault
from cleargraph_loaders.messages import Message
from cleargraph_loaders.tree.names import is_device_name


class Ids:
    """The ids in use. Two that differ only in letter case count as one, as their files do on some systems."""

    def __init__(self, keys: Iterable[Key]) -> None:
        self._holders = {_folded(key): key for key in keys}

    def claim(self, key: Key) -> Message | None:
        """Take an id, or say why it cannot be had."""
        id = split_key(key)[1]
        try:
            kind_of(key).check_id(id)
        except Fault as fault:
            return Message("{cause}.", cause=fault.message)
        if is_device_name(id):
            return Message("Windows allows no file named {name}.json.", name=id)
        if holder := self._holders.get(_folded(key)):
            kind, other = split_key(holder)
            return Message("The id {name} is taken by the {kind} {other}.", name=id, kind=kind, other=other)
        self._holders[_folded(key)] = key
        return None


def _folded(key: Key) -> tuple[str, str]:
    kind, id = split_key(key)
    return KINDS[kind].space, id.lower()
