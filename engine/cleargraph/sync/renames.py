"""Planning across renames in the graph: edits of the files follow, as if they had been made afterwards. No I/O."""

from collections.abc import Iterable, Mapping, Sequence

from cleargraph.graph.log import Change
from cleargraph.sync.plan import Conflict, Plan, Sides, plan
from cleargraph_loaders.changes.merge import Side
from cleargraph_loaders.changes.rearrange import rearrange
from cleargraph_loaders.kinds.item import Key, Version, split_key


def arriving_renames(items: Mapping[Key, Sides], former: Mapping[Key, Sequence[Key]]) -> dict[Key, Key]:
    """The new key for each old one that the graph has renamed and this workspace has not yet."""
    return {
        old: new
        for new, olds in former.items()
        if new in items and items[new].graph and not (items[new].base or items[new].file)
        for old in olds
        if old in items and items[old].base and not items[old].graph
    }


def plan_with_renames(items: Mapping[Key, Sides], renames: Mapping[Key, Key], take: Mapping[Key, Side]) -> Plan:
    """Like `plan`. A conflict in a renamed item goes by the old key, which is the one that has a file."""
    edited = {key for key, sides in items.items() if renames and sides.file and sides.file != sides.base}
    bases = _renamed(((key, items[key].base) for key in edited), renames)
    files = _renamed(((key, items[key].file) for key in edited), renames)
    seen, stands_for = dict(items), {}
    for key in edited:
        sides, new = items[key], renames.get(key, key)
        stands_for[new] = key
        seen[key] = Sides(sides.file, sides.file, None)
        seen[new] = Sides(bases.get(new, sides.base), files.get(new, sides.file), items[new].graph)

    result = plan(seen, {renames.get(key, key) if key in edited else key: side for key, side in take.items()})
    for new, key in stands_for.items():
        if conflict := result.conflicts.pop(new, None):
            result.withdraw(key)
            result.conflicts[key] = Conflict(items[key]._replace(graph=items[new].graph), conflict.clashes)
            continue
        on_disk = result.bases[new] = items[new].file
        outcome = change.after if (change := result.to_files.pop(new, None)) else seen[new].file
        if outcome != on_disk:
            result.to_files[new] = Change(new, on_disk, outcome)
    return result


def _renamed(given: Iterable[tuple[Key, Version | None]], renames: Mapping[Key, Key]) -> dict[Key, Version | None]:
    versions = {key: version for key, version in given if version}
    return rearrange(versions, {}, {old: split_key(new)[1] for old, new in renames.items()}) if versions else {}
