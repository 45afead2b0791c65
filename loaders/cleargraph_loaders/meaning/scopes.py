"""Where a fact, lesson or negative result applies."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import Literal

from cleargraph_loaders.meaning.values import as_list, as_object, is_number, to_json, trim

Verdict = Literal["unscoped", "out_of_scope", "out_of_range", "undeclared", "applies"]


@dataclass(frozen=True)
class Range:
    """The bounds of one quantity. The unit is blank if it was not declared."""

    low: float
    high: float
    unit: str


@dataclass(frozen=True)
class Scope:
    """Conditions, in the form in which they are compared, and ranges."""

    conditions: dict[str, str]
    ranges: dict[str, Range]
    note: str

    @classmethod
    def read(cls, value: object) -> Scope:
        """Take what is well formed from a stored scope."""
        stored = as_object(value)
        units = as_object(stored.get("units"))
        conditions = {
            trim(name): trim(text if isinstance(text, str) else to_json(text)).lower()
            for name, text in as_object(stored.get("conditions")).items()
            if text is not None
        }
        ranges = {
            trim(name): Range(float(min(bounds)), float(max(bounds)), trim(units.get(name)))
            for name, bounds in as_object(stored.get("ranges")).items()
            if len(as_list(bounds)) == 2
            and all(is_number(bound) and abs(bound) <= sys.float_info.max for bound in bounds)
        }
        return cls(conditions, ranges, trim(stored.get("note")))

    def verdict(self, situation: Scope) -> Verdict:
        """Whether an item with this scope applies to a situation."""
        if not (self.conditions or self.ranges or self.note):
            return "unscoped"
        if any(situation.conditions.get(name, text) != text for name, text in self.conditions.items()):
            return "out_of_scope"
        comparable = [
            (own, given)
            for name, own in self.ranges.items()
            if (given := situation.ranges.get(name)) and own.unit and own.unit == given.unit
        ]
        if any(given.high < own.low or own.high < given.low for own, given in comparable):
            return "out_of_range"
        covered = (
            not self.note
            and self.conditions.keys() <= situation.conditions.keys()
            and len(comparable) == len(self.ranges)
            and all(own.low <= given.low and given.high <= own.high for own, given in comparable)
        )
        return "applies" if covered else "undeclared"
