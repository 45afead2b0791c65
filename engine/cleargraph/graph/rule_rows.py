"""Running one rule's statement, and checking that what it returns is what a rule returns."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

import msgspec
from neo4j.graph import Node, Relationship

from cleargraph.graph.connection import Transaction
from cleargraph.graph.faults import BadStatement, blamed
from cleargraph.graph.limits import limited
from cleargraph.graph.nodes import claimed_key
from cleargraph_loaders.kinds.item import Key
from cleargraph_loaders.messages import Message

COLUMNS = ("item", "pointer", "detail")


class Hit(msgspec.Struct, array_like=True, gc=False):
    """One row of a rule: a finding before it has words and a line."""

    key: Key
    pointer: str | list[Any]
    detail: dict[str, Any]


def check_columns(columns: list[str]) -> None:
    """Raise `BadStatement` unless these are a rule's columns."""
    if set(columns) != set(COLUMNS):
        raise BadStatement(
            Message(
                "A rule returns the columns item, pointer and detail, and this one returns: {columns}.",
                columns=", ".join(columns) or Message("nothing"),
            )
        )


def hits_of(tx: Transaction, text: str, parameters: Mapping[str, Any], seconds: float | None) -> list[Hit]:
    """Every row. With `seconds`, the client keeps that time limit, and one on the size of the result."""
    with limited(tx, seconds) if seconds else nullcontext(), blamed(text):
        rows = tx.inner.run(text, dict(parameters)).values(*COLUMNS)
    return [Hit(_key(item), _pointer(pointer), _detail(detail)) for item, pointer, detail in rows]


def count_of(tx: Transaction, text: str, parameters: Mapping[str, Any]) -> int:
    """The one number that a statement returns."""
    return int(tx.inner.run(text, dict(parameters)).value()[0])


def _key(item: object) -> Key:
    if isinstance(item, Node) and (key := claimed_key(item.element_id, sorted(item.labels), {"id": item.get("id")})):
        return key
    raise BadStatement(Message("The column item must be a concept, relation, entity, fact, lesson or negative."))


def _pointer(pointer: object) -> str | list[Any]:
    if isinstance(pointer, list) or (isinstance(pointer, str) and pointer[:1] in ("", "/")):
        return _plain(pointer)  # type: ignore[no-any-return]
    raise BadStatement(Message("The column pointer must be a JSON pointer such as '/label' or '', or a list of steps."))


def _detail(detail: object) -> dict[str, Any]:
    if isinstance(detail, dict):
        return _plain(detail)  # type: ignore[no-any-return]
    raise BadStatement(Message("The column detail must be a map, such as {{}}."))


def _plain(value: Any) -> Any:
    """JSON's types only, and nothing that differs after a rebuild, as element ids do."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [_plain(element) for element in value]
    if isinstance(value, dict):
        return {name: _plain(element) for name, element in value.items()}
    if isinstance(value, Node):
        return _plain(value.get("id", value.get("value")))
    return value.type if isinstance(value, Relationship) else str(value)
