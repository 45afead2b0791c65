"""JSON values as node and edge properties, and back."""

import json
import math
from collections.abc import Iterator
from typing import Any

from cleargraph_loaders.kinds.shape import Properties
from cleargraph_loaders.meaning.units import Units
from cleargraph_loaders.meaning.values import is_number, same, to_json
from cleargraph_loaders.messages import Message

JSON_SUFFIX = "_json"
LONGEST_NAME = 255
QUANTITY_PROPERTIES = ("base_value", "base_unit")


class NoFileCanHold(Exception):
    """An edit in the graph has no counterpart in a file."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def is_property_name(name: str) -> bool:
    """Whether the graph takes a name for a property."""
    return 0 < len(name) <= LONGEST_NAME and "\0" not in name


def stored(name: str, value: object) -> Properties:
    """The property for a value: as it is, or as JSON text in `NAME_json` if a property cannot hold it."""
    if value is None:
        return {}
    if isinstance(value, str | bool | float) or (isinstance(value, int) and abs(value) < 2**63):
        return {name: value}
    if isinstance(value, list):
        types = {type(element) for element in value}
        if types in (set(), {str}, {bool}, {float}):
            return {name: value}
        if types == {int} and all(abs(number) < 2**63 for number in value):
            return {name: value}
        if types == {int, float} and all(abs(number) <= 2**53 for number in value):
            return {name: [float(number) for number in value]}
    return {name + JSON_SUFFIX: to_json(value, sort_keys=True)}


def quantity(value: Any, unit: str, units: Units) -> Properties:
    """The unit of a value and, for a number, the amount in base units by which rules compare it."""
    if not unit:
        return {}
    if not is_number(value):
        return {"unit": unit}
    amount, base = units.to_base(value, unit)
    return {"unit": unit, "base_unit": base} | ({} if amount is None else {"base_value": amount})


def changes(before: Properties, after: Properties) -> Iterator[tuple[str, Any]]:
    """Each property that differs, with its new value as JSON. None is a removal."""
    # Removals first: a value may move between `NAME` and `NAME_json`.
    for name in before:
        if name not in after:
            yield name, None
    for name in sorted(after):
        if not same(before.get(name), after[name]):
            yield name, _plain(name, after[name])


def decoded(name: str, text: object) -> Any:
    """The value in a `NAME_json` property."""
    try:
        return None if text is None else _plain(name, json.loads(str(text)))
    except (ValueError, RecursionError) as error:
        raise NoFileCanHold(Message("The property {name} does not hold valid JSON.", name=name)) from error


def _plain(name: str, value: object) -> Any:
    if hasattr(value, "iso_format"):
        return value.iso_format()
    if isinstance(value, list):
        return [_plain(name, element) for element in value]
    if isinstance(value, dict):
        return {key: _plain(name, element) for key, element in value.items()}
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise NoFileCanHold(
        Message("JSON cannot hold the value of the property {name}: {value}.", name=name, value=repr(value)[:80])
    )
