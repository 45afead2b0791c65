"""Gathering all that the graph says about one item."""

from typing import Any

from cleargraph.find.results import Knowledge, Neighbour, Some, Statement
from cleargraph.graph.connection import Transaction
from cleargraph.graph.nodes import LABELS
from cleargraph.graph.plain import plain
from cleargraph_loaders.kinds.catalogue import kind_of
from cleargraph_loaders.kinds.item import Key, split_key


def gather(tx: Transaction, key: Key, handle: str, limit: int) -> dict[str, Any]:
    """The fields of `Details` that come from the graph."""
    kind, id = split_key(key)
    edges: dict[bool, dict[str, Some[Neighbour]]] = {True: {}, False: {}}
    for group in tx.rows("find/edges", handle=handle, limit=limit):
        first = [_neighbour(**plain(end)) for end in group["first"]]
        edges[group["outgoing"]][group["type"]] = Some[Neighbour](total=group["total"], first=first)
    hierarchy = kind_of(key).parent_link or ""
    parents, children = (edges[outgoing].pop(hierarchy, Some[Neighbour]()) for outgoing in (True, False))
    fields = {
        "kind": kind,
        "id": id,
        "properties": plain(tx.value("find/properties", handle=handle) or {}),
        "parents": parents,
        "children": children,
        "edges_out": edges[True],
        "edges_in": edges[False],
        **_knowledge(tx, handle, limit, has_assertions="ASSERTS" in kind_of(key).links),
    }
    if kind == "relation":
        fields["statements"] = Some[Statement](**plain(tx.value("find/uses", id=id, limit=limit)))
    return fields


def _neighbour(edge: dict[str, Any], labels: list[str], node: dict[str, Any]) -> Neighbour:
    kind = next((label for label in LABELS if label in labels), "other").lower()
    if kind == "value":
        value = node.get("value", node.get("value_json"))
        return Neighbour(kind=kind, value=value, unit=_text(node.get("unit")), edge=edge)
    return Neighbour(kind=kind, id=_text(node.get("id")), label=_text(node.get("label")), edge=edge)


def _text(value: object) -> str | None:
    """A held edit may have left anything in a property."""
    return None if value is None else str(value)


def _knowledge(tx: Transaction, handle: str, limit: int, has_assertions: bool) -> dict[str, Any]:
    groups = tx.rows("find/knowledge", handle=handle, limit=limit)
    handles = [assertion for group in groups for item in group["first"] for assertion in item["assertions"]]
    rows = tx.rows("find/assertions", handles=handles, handle=handle) if handles or has_assertions else []
    assertions = {row.pop("handle"): Statement(**plain(row)) for row in rows}
    own = [assertions[assertion] for assertion in assertions if assertion not in handles]
    parts: dict[str, Any] = dict.fromkeys(("facts", "lessons", "negatives"), Some[Knowledge]())
    for group in groups:
        first = [
            Knowledge(**item | {"assertions": [assertions[a] for a in item["assertions"] if a in assertions]})
            for item in group["first"]
        ]
        parts[group["part"]] = Some[Knowledge](total=group["total"], first=first)
    return parts | {"statements": Some[Statement](total=len(own), first=own[:limit])}
