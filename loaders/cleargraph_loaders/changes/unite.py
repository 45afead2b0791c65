"""One document from two that describe the same thing."""

from typing import Any

from cleargraph_loaders.kinds.item import Item
from cleargraph_loaders.meaning.values import Document, same, trim

# They say how the item that goes away stood, or would change what the other one means.
_NOT_INHERITED = {"id", "status", "replaced_by", "also_is_a", "domain", "functional", "kind", "shape", "unit"}


def unite(kept: Item, other: Item) -> Document:
    """`kept` wins where both have a value, and keeps its meaning. It gains the other's lists, and its name."""
    united = dict(kept.document)
    for key, value in other.document.items():
        if key == "properties":
            united[key] = united.get(key, {}) | {n: v for n, v in value.items() if n not in united.get(key, {})}
        elif isinstance(value, list) and key not in _NOT_INHERITED:
            united[key] = _joined(united.get(key, []), value)
        elif key not in _NOT_INHERITED and united.get(key) is None:
            united[key] = value
    name = other.document["label"] if trim(other.document.get("label")) else other.id
    if "aliases" in kept.kind.property_names and name != united.get("label"):
        united["aliases"] = _joined(united.get("aliases", []), [name])
    return united


def _joined(first: list[Any], second: list[Any]) -> list[Any]:
    return first + [element for element in second if not any(same(element, old) for old in first)]
