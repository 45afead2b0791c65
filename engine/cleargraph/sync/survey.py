"""How the tree differs from the base. Only files whose stamps have changed are read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from cleargraph.progress import tracked
from cleargraph.site import Site
from cleargraph.sync.base import Base
from cleargraph_loaders.kinds.catalogue import KINDS, kind_at, load
from cleargraph_loaders.kinds.item import Item, Key, Version, key_of
from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Problem, Unloadable
from cleargraph_loaders.tree.layout import FOLDERS
from cleargraph_loaders.tree.scan import UNSETTLED, Scan, read, scan, scan_files

Overlay = Mapping[str, bytes | None]
"""Contents to take in place of some files', by path below `clear/`. None is a file that is gone."""


@dataclass
class Trouble:
    """A file or folder with faults."""

    path: str
    key: Key | None
    problems: list[Problem]
    loaded: bool
    """Whether the file is its item's file all the same."""
    data: bytes | None = None


@dataclass
class Survey:
    """Any item that is not named here has a file that equals its base."""

    changed: dict[Key, Item | None] = field(default_factory=dict)
    """None is a file that is gone."""
    unreadable: dict[Key, Trouble] = field(default_factory=dict)
    """Items with a file that cannot be loaded and none that can. They are not deleted."""
    doubled: set[Key] = field(default_factory=set)
    """Items with more than one file."""
    troubles: list[Trouble] = field(default_factory=list)
    stamps: dict[str, int] = field(default_factory=dict)
    """Of the changed files that need not be read again once the base has them."""
    tree_missing: bool = False
    """Whether every file has gone at once, as when a drive is not mounted."""


def survey(site: Site, base: Base, reread: bool = False, overlay: Overlay | None = None) -> Survey:
    """Compare, and note the new stamps of files that turn out unchanged. `reread` trusts no stamp."""
    tracker, given = site.tracker, overlay or {}
    told = tracker.take(base.identity) if tracker else None
    try:
        found, known, whole = _look(site, base, None if reread or told is None else told | given.keys())
        result = Survey(tree_missing=whole and not found.stamps and len(known) > found.folders_found)
        found.stamps.update(dict.fromkeys(given, UNSETTLED))
        open_paths = _compare(site, base, found, known, reread, given, result)
    except BaseException:
        if tracker:
            tracker.invalidate()
        raise
    if tracker:
        tracker.mark(open_paths)
    return result


def _look(site: Site, base: Base, paths: set[str] | None) -> tuple[Scan, dict[str, int | None], bool]:
    """The stamps on disk and in the base, and whether that is all of them: of some paths only, if that will do."""
    if paths is not None and (found := scan_files(site.clear, paths, lambda path: kind_at(path) is not None)):
        absent = paths - found.stamps.keys()
        known = base.stamps(paths)
        if not absent or (len(base) > len(known) and not any(map(base.has_below, absent))):
            return found, known, False
    known = base.stamps()
    early = site.early_scan.take(site.clear) if site.early_scan else None
    # It began before the lock was taken, so a file that it lacks may be one that another sync has written since.
    # Any other difference only has a file read.
    usable = early and known.keys() <= early.stamps.keys()
    return early if early and usable else scan(site.clear, FOLDERS), known, True


def _compare(
    site: Site, base: Base, found: Scan, known: dict[str, int | None], reread: bool, given: Overlay, result: Survey
) -> set[str]:
    """Fill in the survey, and return the paths that it has something to say about."""
    if found.stamps == known and not found.skipped and not reread:
        return set()
    suspects = sorted(path for path, stamp in found.stamps.items() if reread or known.get(path) != stamp)
    were = base.keys_at(
        [path for path in suspects if path in known] + [path for path in known if path not in found.stamps]
    )
    items = _load(
        tracked(suspects, Message("Reading files"), site.progress),
        lambda path: given[path] if path in given else read(site.clear, path),
        {path: key for key, path in were.items()},
        result,
    )
    versions = base.get(were.keys() | _rivals(items))
    # An untouched file can still lose its id to a new one.
    items += [load(version)[0] for key, version in versions.items() if key not in were]
    winners = _settle_ids(items, result)
    result.troubles += [Trouble(path, None, [problem], False) for path, problem in found.skipped.items()]
    _note_absent(were, winners, found, result)

    troubled = {trouble.path for trouble in result.troubles}
    stamps: dict[str, int | None] = {v.path: None for key, v in versions.items() if key in were or v.path in troubled}
    for key, item in winners.items():
        path = item.version.path
        settled = path not in troubled and found.stamps.get(path, UNSETTLED) != UNSETTLED
        if item.version != versions.get(key):
            result.changed[key] = item
            if settled:
                result.stamps[path] = found.stamps[path]
        elif settled:
            stamps[path] = found.stamps[path]
    base.restamp({path: stamp for path, stamp in stamps.items() if stamp != known.get(path, UNSETTLED)})
    sides = [versions.get(key) for key in result.changed] + [item and item.version for item in result.changed.values()]
    return (
        troubled
        | given.keys()
        | {version.path for version in sides if version}
        | {were[k] for k in were.keys() & result.unreadable.keys()}
    )


def _load(
    paths: Iterable[str], content: Callable[[str], bytes | None], keys: dict[str, Key], result: Survey
) -> list[Item]:
    items = []
    for path in paths:
        data = None
        try:
            if (data := content(path)) is not None:
                item, problems = load(Version(path, data))
                items.append(item)
                if problems:
                    result.troubles.append(Trouble(path, item.key, problems, True, data))
        except Unloadable as error:
            key = keys.get(path) or _key_by_name(path)
            result.troubles.append(Trouble(path, key, list(error.problems), False, data))
    return items


def _key_by_name(path: str) -> Key | None:
    kind = kind_at(path)
    return key_of(kind.name, path.rpartition("/")[2].removesuffix(".json")) if kind and path.isprintable() else None


def _rivals(items: list[Item]) -> set[Key]:
    """The keys that share an id with some items."""
    spaces = {kind.space: [k.name for k in KINDS.values() if k.space == kind.space] for kind in KINDS.values()}
    return {f"{name}:{item.id}" for item in items for name in spaces[item.kind.space]}


def _settle_ids(items: list[Item], result: Survey) -> dict[Key, Item]:
    """Of the files that claim one id, the first by path has it."""
    holders: dict[tuple[str, str], Item] = {}
    for item in sorted(items, key=lambda item: item.version.path):
        holder = holders.setdefault((item.kind.space, item.id), item)
        if holder is not item:
            message = Message("The id {id} is taken by clear/{path}.", id=item.id, path=holder.version.path)
            problems = [Problem("duplicate_id", message, "/id")]
            result.troubles.append(Trouble(item.version.path, item.key, problems, False, item.version.data))
            result.doubled.add(item.key)
    return {item.key: item for item in holders.values()}


def _note_absent(were: dict[Key, str], winners: dict[Key, Item], found: Scan, result: Survey) -> None:
    for trouble in result.troubles:
        if trouble.key and trouble.key not in winners:
            result.unreadable.setdefault(trouble.key, trouble)
    for key, path in were.items():
        if key in winners or key in result.unreadable:
            continue
        if (hidden_by := found.hiding(path)) is not None:
            result.unreadable[key] = Trouble(hidden_by, key, [found.skipped[hidden_by]], False)
        else:
            result.changed[key] = None
