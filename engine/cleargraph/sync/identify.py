"""Which node is which item, after other clients have created, deleted, relabelled and renamed. No I/O."""

from collections import defaultdict
from dataclasses import dataclass, field

from cleargraph.graph.nodes import LABELS, Node
from cleargraph.sync.suspects import Suspects
from cleargraph_loaders.changes.ids import Ids
from cleargraph_loaders.kinds.catalogue import kind_of
from cleargraph_loaders.kinds.item import Key, key_of, split_key
from cleargraph_loaders.messages import Message


@dataclass
class Identities:
    """All by the keys that the records have; a new node, by the key that it claims."""

    nodes: dict[Key, Node] = field(default_factory=dict)
    deleted: set[Key] = field(default_factory=set)
    replaced: set[Key] = field(default_factory=set)
    """Deleted and created again, which took the edges to them away."""
    renamed: dict[Key, str] = field(default_factory=dict)
    broken: dict[Key, Message] = field(default_factory=dict)
    """Nodes whose label or id no file can have."""


def identify(suspects: Suspects) -> Identities:
    """Match every suspect node to a key, and account for every suspect record."""
    return _Matcher(suspects).match()


class _Matcher:
    def __init__(self, suspects: Suspects) -> None:
        self.suspects = suspects
        self.found = Identities()
        self.unmatched = dict(suspects.nodes)
        self.referred_before: dict[Key, set[str]] = defaultdict(set)
        self.referred_now: dict[Key, set[str]] = defaultdict(set)
        for key, (_, shape) in suspects.expected.items():
            for link in shape.all_links():
                for target in link.targets():
                    self.referred_before[target].add(suspects.records[key].handle)
        for handle, node in suspects.nodes.items():
            for link in node.shape.all_links():
                for target in link.targets():
                    self.referred_now[target].add(handle)

    def match(self) -> Identities:
        records, found = self.suspects.records, self.found
        self._find_double_labels()
        # Recorded nodes first, in case another node has been given the same id.
        for node in sorted(self.unmatched.values(), key=lambda node: not self._is_recorded(node)):
            if (key := node.key) and key in self.suspects.keys and key not in found.nodes:
                self._assign(key, node)
                if not (self._is_recorded(node) and self._is_same(key, node)):
                    found.replaced.add(key)
        for key in self.suspects.keys - found.nodes.keys():
            survivor = self.unmatched.get(records[key].handle)
            if not (survivor and self._follow(key, survivor)):
                found.deleted.add(key)
        for node in list(self.unmatched.values()):
            if key := node.key:
                self._add(key, node)
        self._check_new_ids()
        return found

    def _find_double_labels(self) -> None:
        records, found = self.suspects.records, self.found
        owners = {records[key].handle: key for key in self.suspects.keys}
        for node in self.suspects.nodes.values():
            if len(labels := [label for label in node.labels if label in LABELS and label != "Missing"]) > 1:
                owner = owners.get(node.handle, "")
                if key := owner if split_key(owner)[1] == node.shape.properties.get("id") else node.key:
                    self._assign(key, node)
                    found.broken[key] = Message("A node cannot be both {labels}.", labels=" and ".join(labels))

    def _is_recorded(self, node: Node) -> bool:
        record = self.suspects.records.get(node.key or "")
        return record is not None and record.handle == node.handle

    def _assign(self, key: Key, node: Node) -> None:
        self.found.nodes[key] = self.unmatched.pop(node.handle)

    def _follow(self, key: Key, node: Node) -> bool:
        """Whether the node at a record's element id is still that item, under another label or id."""
        kind, id = kind_of(key), node.shape.properties.get("id")
        before = self.referred_before[key] & self.suspects.nodes.keys()
        followers = before & self.referred_now[key_of(kind.name, id)] if isinstance(id, str) else set()
        if not (self._is_same(key, node) or len(followers) > len(before - followers)):
            return False
        if kind.label not in node.labels:
            if id != split_key(key)[1]:
                return False
            self.found.broken[key] = Message("The node has lost its label {label}.", label=kind.label)
        elif not isinstance(id, str):
            self.found.broken[key] = Message("The node's id is missing or is not text.")
        elif len(followers) > len(before - followers) or (not before and self._reads_alike(key, node)):
            self.found.renamed[key] = id
        else:
            return False
        self._assign(key, node)
        return True

    def _is_same(self, key: Key, node: Node) -> bool:
        """Neo4j reuses element ids, though not within a transaction, so an equal one proves little by itself."""
        return self.suspects.one_transaction or kind_of(key).hallmark in node.shape.properties

    def _reads_alike(self, old: Key, node: Node) -> bool:
        """A copy of another node, on a reused element id, hardly has the old one's wording."""
        was = self.suspects.expected[old][1].properties if old in self.suspects.expected else {}
        wording = [name for name in ("label", "gloss", "basis", "text", "statement") if name in was]
        return (
            self.suspects.one_transaction
            or not wording
            or any(was[name] == node.shape.properties.get(name) for name in wording)
        )

    def _add(self, key: Key, node: Node) -> None:
        if key in self.suspects.records or key in self.found.nodes:
            key = key_of(split_key(key)[0], node.handle)
            self.found.broken[key] = Message("Another node has the same id.")
        elif not isinstance(node.shape.properties.get("id"), str):
            self.found.broken[key] = Message("The node's id is missing or is not text.")
        self._assign(key, node)

    def _check_new_ids(self) -> None:
        found = self.found
        new = {key: split_key(key)[1] for key in found.nodes.keys() - self.suspects.records.keys()} | found.renamed
        staying = self.suspects.records.keys() - found.deleted - found.renamed.keys() if new else ()
        ids = Ids(staying)
        for key in sorted(new.keys() - found.broken.keys()):
            kind = kind_of(key)
            reason = ids.claim(key_of(kind.name, new[key])) if kind.editable else None
            if not kind.editable and key in found.renamed:
                reason = Message("{label} nodes cannot be renamed in Cypher.", label=kind.label)
            if reason:
                found.broken[key] = reason
                found.renamed.pop(key, None)
