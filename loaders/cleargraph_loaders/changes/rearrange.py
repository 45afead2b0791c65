"""Giving items new ids and parents, with every reference following."""

import copy
import re
from collections.abc import Collection, Mapping

from cleargraph_loaders.changes.place import place
from cleargraph_loaders.kinds.catalogue import KINDS, kind_of, load_as
from cleargraph_loaders.kinds.item import Item, Key, Version, key_of, split_key
from cleargraph_loaders.kinds.kind import Reference
from cleargraph_loaders.meaning.values import Document, same, trim
from cleargraph_loaders.tree.render import render

_WORD = re.compile(rb"[\w-]+")
_ESCAPED_ASCII = re.compile(rb"\\u00[2-7]")
_FEW = 20


def mentioning(versions: Mapping[Key, Version], ids: Collection[str]) -> list[Key]:
    """The items that may refer to some ids: all that do, and a few more. Much cheaper than parsing."""
    words = {id.encode() for id in ids}
    # An id that is not a single word has to be searched for as it is.
    sought = words if len(words) <= _FEW else {word for word in words if not _WORD.fullmatch(word)}

    def mentions(text: bytes) -> bool:
        return (
            any(word in text for word in sought)
            or _ESCAPED_ASCII.search(text) is not None
            or (len(words) > _FEW and not words.isdisjoint(_WORD.findall(text.replace(b"\\", b" \\ "))))
        )

    return [key for key, v in versions.items() if mentions(v.path.encode() + b" " + v.data)] if words else []


def rearrange(
    versions: Mapping[Key, Version], parents: Mapping[Key, str | None], ids: Mapping[Key, str]
) -> dict[Key, Version | None]:
    """What changes when some items get new parents and some get new ids. Both are given by the old ids.

    A rename changes no meaning, so a fact's fingerprint that was current before it is current after it.
    An item that is given the id of another is merged into that one: its file goes, and the rest follows.
    """
    paths = place({key: version.path for key, version in versions.items()}, parents, ids)
    moved = {key: Version(path, versions[key].data) for key, path in paths.items()}
    renaming = _Renaming(versions, ids)
    for item in _items(versions, mentioning(versions, [split_key(key)[1] for key in ids])):
        path = paths.get(item.key, item.version.path)
        document = renaming.rewrite(item, parents.get(item.key, item.parent), path)
        if not same(document, item.document):
            moved[item.key] = Version(path, render(document, item.version.data))
    for item in _items({**versions, **moved}, mentioning(versions, renaming.fingerprints.keys())):
        if renaming.refingerprint(item):
            moved[item.key] = Version(item.version.path, render(item.document, item.version.data))
    renamed = {key_of(split_key(key)[0], id): moved.pop(key) for key, id in ids.items() if key in moved}
    return {**dict.fromkeys(ids), **moved, **{key: renamed[key] for key in renamed.keys() - versions.keys()}}


def _items(versions: Mapping[Key, Version], keys: list[Key]) -> list[Item]:
    return [item for key in keys if (item := load_as(key, versions[key]))]


class _Renaming:
    def __init__(self, versions: Mapping[Key, Version], ids: Mapping[Key, str]) -> None:
        self.versions, self.ids = versions, ids
        self.names = {(kind_of(key).space, split_key(key)[1]): id for key, id in ids.items()}
        self.fingerprints: dict[str, dict[str, str]] = {}
        """For each term whose id or fingerprint changes, the new fingerprint for each old one."""

    def rewrite(self, item: Item, parent: str | None, path: str) -> Document:
        document = copy.deepcopy(item.document)
        if item.key in self.ids and "id" in document:
            document["id"] = self.ids[item.key]
        followed = [reference for reference in list(item.kind.references(document)) if self._follow(reference)]
        for names in (reference.holder for reference in followed if isinstance(reference.holder, list)):
            names[:] = [name for index, name in enumerate(names) if name not in names[:index]]
        before = item.kind.fingerprints(item.document, parent)
        after = item.kind.fingerprints(document, item.kind.parent_in(path))
        if before and (before != after or item.key in self.ids):
            merged = item.key in self.ids and key_of(item.kind.name, self.ids[item.key]) in self.versions
            self.fingerprints[item.id] = {} if merged else dict(zip(before, after, strict=True))
        return document

    def _follow(self, reference: Reference) -> bool:
        holder, slot, spaces = reference
        old = trim(holder.get(slot) if isinstance(holder, dict) else holder[slot])
        new = next((self.names[space, old] for space in spaces if (space, old) in self.names), None)
        if new is None:
            return False
        namesakes = (key_of(kind.name, old) for kind in KINDS.values() if kind.space in spaces)
        if len(spaces) > 1 and any(key in self.versions and key not in self.ids for key in namesakes):
            holder.append(new)  # The old name still stands for another item.
        else:
            holder[slot] = new
        return True

    def refingerprint(self, item: Item) -> bool:
        """Bring the fingerprints in an item's document up to date, and say whether any changed."""
        recorded = item.kind.recorded_fingerprints(item.document)
        updated: Document = {}
        for term, old in recorded.items():
            name = self.names.get(("term", trim(term)), term)
            # Of two terms that become one, it is the one that goes whose meaning may have changed.
            if name not in updated or name != term:
                updated[name] = self.fingerprints.get(trim(term), {}).get(trim(old), old)
        changed = updated != recorded
        recorded.clear()
        recorded.update(updated)
        return changed
