"""The head: the one node that says where the graph's bookkeeping stands. Its lock orders all syncs."""

from __future__ import annotations

import secrets
from typing import Any

import msgspec

from cleargraph.errors import Refused
from cleargraph.graph.connection import Transaction
from cleargraph.graph.pages import Damaged, pack, unpack
from cleargraph_loaders.kinds.item import Key
from cleargraph_loaders.messages import Message

FORMAT = 1


class HeldEdit(msgspec.Struct):
    """An edit in the graph that no file can hold."""

    template: str
    params: dict[str, str]
    digest: bytes
    """Of the node as it was left."""
    excused: list[Key]
    """Targets that were deleted meanwhile. The edges that went with them are not part of the edit."""

    @classmethod
    def because(cls, reason: Message, digest: bytes, excused: list[Key]) -> HeldEdit:
        """Keep a reason in a form that every workspace can render."""
        return cls(reason.template, {name: str(value) for name, value in reason.params.items()}, digest, excused)

    @property
    def reason(self) -> Message:
        """Why it is held."""
        return Message(self.template, **self.params)


def new_nonce() -> int:
    """Tells one revision from another of the same number, as after a restore."""
    return secrets.randbits(63)


class Head(msgspec.Struct, rename=lambda name: f"_{name}"):
    """Property names begin with an underscore, out of the way of a careless `MATCH (n) SET`."""

    format: int = FORMAT
    only: bool = True
    revision: int = 0
    nonce: int = msgspec.field(default_factory=new_nonce)
    seal: str | None = None
    pages: int = 0
    """How many pages of records there are."""
    held: bytes = pack({})

    def held_edits(self) -> dict[Key, HeldEdit]:
        """What was held when the graph was last read back."""
        return unpack(self.held, dict[Key, HeldEdit])

    def properties(self) -> dict[str, Any]:
        """As the node has them."""
        return msgspec.to_builtins(self, builtin_types=[bytes])  # type: ignore[no-any-return]


def read_head(tx: Transaction, lock: bool = False) -> Head | None:
    """None for a new or wiped graph, or one whose head is past reading."""
    properties = tx.value("books/read_head", lock=lock) or {}
    if isinstance(format := properties.get("_format"), int) and format > FORMAT:
        raise Refused(Message("A newer cleargraph has written this graph. Upgrade cleargraph to use it."))
    try:
        head = msgspec.convert(properties, Head)
        readable = all(edit.reason for edit in head.held_edits().values())
    except (Damaged, ValueError, LookupError, AttributeError, TypeError):
        return None
    return head if readable and {"_format", "_only", "_nonce"} <= properties.keys() else None


def write_head(tx: Transaction, head: Head) -> None:
    """Store the head, which this transaction has locked."""
    tx.value("books/write_head", head=head.properties())
