"""An item, and the forms in which it is stored and named."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

from cleargraph_loaders.meaning.values import Document

if TYPE_CHECKING:
    from cleargraph_loaders.kinds.kind import Kind

Key = str
"""An item's identity: `kind:id`."""


def key_of(kind: str, id: str) -> Key:
    """The key of an item, given its kind's name or its label."""
    return f"{kind.lower()}:{id}"


def split_key(key: Key) -> tuple[str, str]:
    """The kind's name and the id."""
    kind, _, id = key.partition(":")
    return kind, id


class Version(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A file at one time. The path is part of it, since the folder names the parent."""

    path: str
    data: bytes


class Item(msgspec.Struct, gc=False):
    """A version that has been parsed and checked."""

    kind: Kind
    id: str
    version: Version
    document: Document

    @property
    def key(self) -> Key:
        """The item's identity."""
        return f"{self.kind.name}:{self.id}"

    @property
    def parent(self) -> str | None:
        """The id that the enclosing folder names."""
        return self.kind.parent_in(self.version.path)
