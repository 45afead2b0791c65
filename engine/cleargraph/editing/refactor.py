"""Rename, move, merge and deprecate, as new versions of files. No I/O."""

from collections.abc import Iterator, Mapping

from cleargraph.editing.perform import Proposal
from cleargraph.errors import Refused
from cleargraph.sync.naming import pick
from cleargraph_loaders.changes.ids import Ids
from cleargraph_loaders.changes.rearrange import rearrange
from cleargraph_loaders.changes.unite import unite
from cleargraph_loaders.kinds.catalogue import kind_of, load
from cleargraph_loaders.kinds.item import Item, Key, Version, key_of
from cleargraph_loaders.meaning.values import Document, same, trim
from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Unloadable
from cleargraph_loaders.tree.render import render

Versions = Mapping[Key, Version]


def rename(versions: Versions, name: str, new_id: str) -> Proposal:
    """Give an item another id."""
    item = _item(versions, name)
    new = key_of(item.kind.name, new_id)
    if new == item.key:
        return Proposal({})
    if reason := Ids(versions.keys() - {item.key}).claim(new):
        raise Refused(reason)
    return Proposal(rearrange(versions, {}, {item.key: new_id}), renamed={item.key: new})


def move(versions: Versions, name: str, parent_name: str | None) -> Proposal:
    """Give a concept or entity another parent, or none."""
    item = _item(versions, name)
    if not item.kind.parent_link:
        raise Refused(Message("A {kind} has no parent.", kind=item.kind.name))
    parent = _item(versions, parent_name, like=item) if parent_name else None
    if parent and item.key in _lineage(versions, parent):
        raise Refused(Message("{parent} lies within {id}, so that would make a cycle.", parent=parent.id, id=item.id))
    parent_id = parent.id if parent else None
    if parent_id == item.parent:
        return Proposal({})
    edited = _edited(item, _without_parent(item.document, parent_id))
    return Proposal(edited | rearrange({**versions, **edited}, {item.key: parent_id}, {}))


def merge(versions: Versions, name: str, into_name: str) -> Proposal:
    """Fold one item into another of its kind."""
    source = _item(versions, name)
    target = _item(versions, into_name, like=source)
    if source.key == target.key:
        raise Refused(Message("An item cannot be merged into itself."))
    between = [key for key in _parents(target) if key != source.key and key in versions]
    if any(source.key in _lineage(versions, _load(versions[key])) for key in between):
        message = Message("{into} lies deep within {id}, so that would make a cycle.", into=target.id, id=source.id)
        raise Refused(message)
    parents = {target.key: source.parent} if target.parent == source.id else {}
    document = _without_parent(unite(target, source), source.id)
    if trim(document.get("replaced_by")) == source.id:
        del document["replaced_by"]
    edited = _edited(target, document)
    return Proposal(edited | rearrange({**versions, **edited}, parents, {source.key: target.id}))


def deprecate(versions: Versions, name: str, replacement_name: str | None) -> Proposal:
    """Mark a concept or relation as no longer to be used."""
    item = _item(versions, name, space="term")
    marks = {"status": "deprecated"}
    if replacement_name:
        replacement = _item(versions, replacement_name, like=item)
        if replacement.key == item.key:
            raise Refused(Message("A term cannot replace itself."))
        marks["replaced_by"] = replacement.id
    return Proposal(_edited(item, item.document | marks))


def _item(versions: Versions, name: str, like: Item | None = None, space: str | None = None) -> Item:
    if like:
        keys = {key for key in versions if kind_of(key) is like.kind}
        absent = Message("is no {kind}", kind=like.kind.name)
    elif space:
        keys, absent = {key for key in versions if kind_of(key).space == space}, Message("is no concept or relation")
    else:
        keys = {key for key in versions if kind_of(key).editable}
        absent = Message("is no concept, relation or entity")
    return _load(versions[pick(name, keys, absent)])


def _load(version: Version) -> Item:
    try:
        return load(version)[0]
    except Unloadable as error:
        cause = error.problems[0].message
        raise Refused(Message("clear/{path} would not be valid. {cause}", path=version.path, cause=cause)) from error


def _edited(item: Item, document: Document) -> dict[Key, Version]:
    if same(document, item.document):
        return {}
    return {item.key: _load(Version(item.version.path, render(document, item.version.data))).version}


def _without_parent(document: Document, parent: str | None) -> Document:
    further = [name for name in document.get("also_is_a", []) if trim(name) != parent]
    if len(further) == len(document.get("also_is_a", [])):
        return document
    return {key: value for key, value in (document | {"also_is_a": further}).items() if key != "also_is_a" or further}


def _parents(item: Item) -> Iterator[Key]:
    names = [item.parent, *map(trim, item.document.get("also_is_a", []))]
    return (key_of(item.kind.name, name) for name in names if name)


def _lineage(versions: Versions, item: Item) -> set[Key]:
    """The item and everything above it."""
    seen, waiting = {item.key}, [item]
    while waiting:
        for key in set(_parents(waiting.pop())) - seen:
            seen.add(key)
            if key in versions:
                waiting.append(_load(versions[key]))
    return seen
