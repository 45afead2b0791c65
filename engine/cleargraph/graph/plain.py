"""The driver's values as plain data that JSON can hold. Keys that begin with `_` mark what is more than a map."""

import math
from base64 import b64encode
from typing import Any

from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point

DEEPEST = 100


def plain(value: Any, depth: int = 0) -> Any:
    """A value of a result. Raises `RecursionError` for one too deep for whatever walks it next."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else {"inf": "Infinity", "-inf": "-Infinity"}.get(str(value), "NaN")
    if depth > DEEPEST:
        raise RecursionError(f"it is nested more than {DEEPEST} deep")
    if isinstance(value, list):
        return [plain(element, depth + 1) for element in value]
    if isinstance(value, dict):
        # The server's order differs from one run to the next.
        return {key: plain(value[key], depth + 1) for key in sorted(value, key=lambda key: (key != "id", key))}
    return _structure(value)


def _structure(value: Any) -> Any:
    if isinstance(value, Node):
        return _marked({"_labels": sorted(value.labels)}, value)
    if isinstance(value, Relationship):
        return _marked({"_type": value.type}, value)
    if isinstance(value, Path):
        steps = [plain(value.start_node)]
        for edge, node in zip(value.relationships, value.nodes[1:], strict=True):
            steps += [_marked({"_type": edge.type, "_forward": edge.end_node == node}, edge), plain(node)]
        return {"_path": steps}
    if isinstance(value, Point):
        return {"srid": value.srid, **dict(zip("xyz", map(plain, value), strict=False))}
    if isinstance(value, bytes | bytearray):
        return {"_base64": b64encode(value).decode()}
    return value.iso_format() if hasattr(value, "iso_format") else str(value)


def _marked(marks: dict[str, Any], element: Node | Relationship) -> dict[str, Any]:
    return {**marks, **plain(dict(element)), **marks}
