"""Names in a statement that the graph lacks. Cypher takes them for an empty match, and says nothing."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches

from cleargraph.graph.connection import Transaction
from cleargraph.graph.nodes import LABELS, TYPES
from cleargraph.querying.names import Role
from cleargraph_loaders.kinds.catalogue import KINDS
from cleargraph_loaders.kinds.ontology import OntologyKind
from cleargraph_loaders.messages import Message

_BUILT_IN: dict[Role, set[str]] = {
    "label": set(LABELS),
    "type": set(TYPES),
    "property": {"kind"}.union(*(kind.property_names for kind in KINDS.values())),
}
_EDGE_KEYS = [pair for kind in KINDS.values() if isinstance(kind, OntologyKind) for pair in kind.edge_keys.items()]
_MOST_NAMED = 10


def beyond_built_in(names: Sequence[tuple[Role, str]]) -> list[tuple[Role, str]]:
    """The names that only the graph can vouch for."""
    return [(role, name) for role, name in names if name not in _BUILT_IN[role]]


def unknown_names(tx: Transaction, names: Sequence[tuple[Role, str]]) -> list[Message]:
    """A notice for each name that is not in use."""
    labels, types, keys, relations = map(set, tx.value("inspect/names"))
    # The server never forgets a property name, not even one from a statement that was rolled back.
    doubtful = [name for role, name in names if role == "property" and name in keys]
    keys -= set(doubtful) - set(tx.value("inspect/properties_in_use", names=doubtful) if doubtful else ())
    known = {"label": labels, "type": types | relations, "property": keys}
    unknown = [(role, name) for role, name in names if name not in known[role]][:_MOST_NAMED]
    return [
        _misplaced(tx, role, name, relations) or _misspelt(role, name, known[role] | _BUILT_IN[role])
        for role, name in unknown
    ]


def _misplaced(tx: Transaction, role: Role, name: str, relations: Collection[str]) -> Message | None:
    """For a name that the ontology has, in another role."""
    types = [name] if name in relations else [type for key, type in _EDGE_KEYS if key == name]
    if role == "property" and types:
        return Message("{name} is not a property. It is an edge: -[:{types}]->.", name=name, types="|".join(types))
    if role == "label" and name.capitalize() not in LABELS:
        for label, id, _ in tx.value("find/named", ids=[name.lower()]):
            if label == "Concept":
                return Message(
                    "{name} is not a label. The entities of that concept are {pattern}.",
                    name=name,
                    pattern=f"(e:Entity)-[:INSTANCE_OF]->()-[:IS_A*0..]->(:Concept {{id: '{id}'}})",
                )
    return None


def _misspelt(role: Role, name: str, known: Collection[str]) -> Message:
    absent = {
        "label": Message("No node has the label {name}.", name=name),
        "type": Message("No edge has the type {name}.", name=name),
        "property": Message("No node or edge has the property {name}.", name=name),
    }[role]
    spellings = {other.lower(): other for other in sorted(known) if not other.startswith("_")}
    if near := get_close_matches(name.lower(), spellings, n=1, cutoff=0.7):
        return Message("{absent} Did you mean {near}?", absent=absent, near=spellings[near[0]])
    return Message("{absent} `cleargraph schema` lists those in use.", absent=absent)
