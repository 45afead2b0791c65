"""What has to be checked again since the run that is remembered.

The graph's log names the items that changed. A rule's header says what its findings depend on:

- `neighbours`: the item, the items that it refers to or that refer to it, and the facts about the same subjects;
- `paths`: which files exist and where;
- `facts`: any fact;
- `vocabulary`: concepts and relations alone, on which every rule is taken to depend.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from cleargraph.graph.books import Books
from cleargraph.graph.connection import Transaction
from cleargraph.graph.log import Change, Cursor
from cleargraph.graph.nodes import locate
from cleargraph.validation.rules import Rule
from cleargraph.validation.running import Task
from cleargraph_loaders.kinds.catalogue import KINDS, load_as
from cleargraph_loaders.kinds.item import Item, Key, Version, key_of, split_key
from cleargraph_loaders.meaning.values import LONE_SURROGATE, trim
from cleargraph_loaders.tree.names import LONGEST_ID

MOST_CHANGES = 1000
MOST_ITEMS = 5000
"""Past these, a full run is about as quick."""


@dataclass
class Scope:
    """The items to check again."""

    keys: set[Key]
    """Also those that are gone."""
    handles: dict[Key, str]
    touched: set[str]
    """Of the things that a rule can depend on, those that changed."""

    def task(self, rule: Rule) -> Task:
        """As little of a rule as has to run."""
        if rule.depends_on == "neighbours":
            kinds = {label.lower() for label in rule.labels}
            return Task(rule, [handle for key, handle in self.handles.items() if split_key(key)[0] in kinds])
        return Task(rule, None if rule.depends_on in self.touched else [])


def scope_since(
    tx: Transaction, books: Books, cursor: Cursor, tried: Mapping[Key, Item | None], predicates: set[str]
) -> Scope | None:
    """None if everything must be checked.

    `tried` is what a trial has put in the graph. `predicates` got their first edge or lost their last.
    """
    changes = _logged(books, cursor)
    if changes is None or len(changes) + len(tried) > MOST_CHANGES:
        return None
    changed = {change.key for change in changes} | tried.keys()
    kinds = {split_key(key)[0] for key in changed}
    if not kinds <= {"entity", "fact"}:
        return None
    versions: dict[Key, list[Version | None]] = {key: [] for key in changed}
    for change in changes:
        versions[change.key].append(change.before)
    records = books.records.get(changed)
    for key, known in versions.items():
        known.append(records[key].version if key in records else None)
        if key in tried:
            known.append(item.version if (item := tried[key]) else None)

    named = {key: set(_named_by(key, known)) for key, known in versions.items()}
    subjects = {name for key in changed if key.startswith("fact:") for name in named[key]}
    referrers = _referrers(tx, changed, subjects) if changed else {}
    keys = changed.union(*named.values(), referrers, (key_of("relation", id) for id in predicates))
    if len(keys) > MOST_ITEMS:
        return None
    moved = any(len({version and version.path for version in known}) > 1 for known in versions.values())
    touched = {"everything"} | ({"facts"} if "fact" in kinds else set()) | ({"paths"} if moved else set())
    return Scope(keys, referrers | locate(tx, keys - referrers.keys()), touched)


def _logged(books: Books, cursor: Cursor) -> list[Change] | None:
    """Every change after a revision, or None if the log cannot tell them all."""
    if cursor == books.cursor:
        return []
    if not books.log.contains(cursor):
        return None
    changes: list[Change] = []
    for expected, entry in zip(range(books.cursor.revision, cursor.revision, -1), books.log.entries(), strict=False):
        changes += entry.changes
        if entry.revision != expected or len(changes) > MOST_CHANGES:
            return None
        if expected == cursor.revision + 1:
            return changes
    return None


def _named_by(key: Key, versions: list[Version | None]) -> Iterator[Key]:
    """The keys that any version of an item may mean."""
    for item in (load_as(key, version) for version in set(versions) if version):
        for holder, slot, spaces in item.kind.references(item.document) if item else ():
            # The graph has a replacement character for each lone surrogate.
            id = LONE_SURROGATE.sub("\ufffd", trim(holder.get(slot) if isinstance(holder, dict) else holder[slot]))
            if 0 < len(id) <= LONGEST_ID:
                yield from (key_of(kind.name, id) for kind in KINDS.values() if kind.space in spaces)


def _referrers(tx: Transaction, changed: set[Key], subjects: set[Key]) -> dict[Key, str]:
    def entities(keys: set[Key]) -> list[str]:
        return [id for kind, id in map(split_key, keys) if kind == "entity"]

    ids = {"changed": entities(changed), "subjects": entities(subjects)}
    found = tx.value("validation/neighbours", ids=ids, most=MOST_ITEMS + 1)
    return {key: handle for key, handle in found if isinstance(key, str)}
