"""All the kinds, and the way from a path to an item."""

from collections.abc import Iterable

from cleargraph_loaders.kinds.concept import Concept
from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.entity import Entity
from cleargraph_loaders.kinds.fact import Fact
from cleargraph_loaders.kinds.item import Item, Key, Version, split_key
from cleargraph_loaders.kinds.kind import Kind
from cleargraph_loaders.kinds.lesson import Lesson
from cleargraph_loaders.kinds.negative import Negative
from cleargraph_loaders.kinds.relation import Relation
from cleargraph_loaders.meaning.units import Units
from cleargraph_loaders.meaning.values import LONE_SURROGATE
from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Problem, Unloadable
from cleargraph_loaders.tree.layout import FOLDERS
from cleargraph_loaders.tree.names import is_safe_path

# In this order, most references lead to an earlier kind.
KINDS: dict[str, Kind] = {kind.name: kind for kind in (Concept(), Relation(), Entity(), Negative(), Fact(), Lesson())}
BY_LABEL = {kind.label: kind for kind in KINDS.values()}
_BY_FOLDER = {tuple(kind.folder.split("/")): kind for kind in KINDS.values()}


def kind_of(key: Key) -> Kind:
    """The kind of the item that a key names."""
    return KINDS[split_key(key)[0]]


def kind_at(path: str) -> Kind | None:
    """The kind of item that a scan would find at a path below `clear/`."""
    *folder, rest = path.split("/", 2)
    kind = _BY_FOLDER.get(tuple(folder))
    return kind if kind and (FOLDERS[kind.folder] or "/" not in rest) and rest.endswith(".json") else None


def load(version: Version) -> tuple[Item, list[Problem]]:
    """The item in a file and its lesser faults. Raises `Unloadable`."""
    kind = kind_at(version.path)
    if not kind or not is_safe_path(version.path):
        raise Unloadable(Problem("file_invalid", Message("No item can be stored at this path.")))
    if LONE_SURROGATE.search(version.path):
        raise Unloadable(Problem("file_unreadable", Message("The path is not UTF-8 text.")))
    return kind.load(version)


def load_as(key: Key, version: Version) -> Item | None:
    """The item in a version that came from elsewhere, if it is valid and is the item it is said to be."""
    try:
        item = load(version)[0]
    except Unloadable:
        return None
    return item if item.key == key else None


def context_of(items: Iterable[Item], units: Units) -> Context:
    """The context that some items give."""
    context = Context(units)
    for item in sorted(items, key=lambda item: item.key):
        item.kind.contribute(item, context)
    return context
