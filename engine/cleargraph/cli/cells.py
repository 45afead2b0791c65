"""A value of a result as text for people: nodes, edges and paths look as they do in Cypher."""

from __future__ import annotations

import json
from typing import Any

from cleargraph.cli.shell import printable


def cell(value: Any) -> str:
    """One line that is safe on a terminal. Text has no quotes, unless it lies inside another value."""
    text = value if isinstance(value, str) else _literal(value)
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    match value:
        case {"_labels": [*labels]}:
            return _element("()", labels, value)
        case {"_type": str(type), "_forward": forward}:
            return ("-{}->" if forward else "<-{}-").format(_element("[]", [type], value))
        case {"_type": str(type)}:
            return _element("[]", [type], value)
        case {"_path": [*steps]} if all(isinstance(step, dict) for step in steps):
            return "".join(map(_literal, map(_brief, steps)))
        case {"_base64": str(data)}:
            return f"<{len(data.rstrip('=')) * 3 // 4:,} bytes>"
    return _map(value)


def _element(brackets: str, names: list[Any], element: dict[str, Any]) -> str:
    properties = {key: value for key, value in element.items() if key not in ("_labels", "_type", "_forward")}
    parts = ["".join(f":{name}" for name in names), _map(properties) if properties else ""]
    return brackets[0] + " ".join(filter(None, parts)) + brackets[1]


def _brief(step: dict[str, Any]) -> dict[str, Any]:
    """A path is read for its course, so its steps show only what names them."""
    kept = ("_labels", "_type", "_forward", "id", *(() if "id" in step else ("value", "unit")))
    return {key: step[key] for key in kept if key in step}


def _map(value: dict[str, Any]) -> str:
    return "{" + ", ".join(f"{key}: {_literal(element)}" for key, element in value.items()) + "}"
