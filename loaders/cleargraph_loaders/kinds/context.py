"""The little that one item's shape takes from other items."""

from __future__ import annotations

from dataclasses import dataclass, field

from cleargraph_loaders.meaning.scopes import Scope
from cleargraph_loaders.meaning.units import Units


@dataclass(frozen=True)
class Doubt:
    """An open negative result that touches a fact."""

    sources: frozenset[str]
    """The names by which a recheck may refer to it."""
    scope: Scope
    at: float


@dataclass
class Context:
    """Filled by `Kind.contribute`."""

    units: Units = field(default_factory=Units)
    range_units: dict[str, str] = field(default_factory=dict)
    """For every relation, the unit that its values inherit, or a blank."""
    between_entities: set[str] = field(default_factory=set)
    """The relations whose range is a concept."""
    doubts: dict[str, list[Doubt]] = field(default_factory=dict)
    """By the id of the fact that they touch."""

    def predicates_changed(self, older: Context) -> list[str]:
        """The relations whose values inherit another unit now."""
        return sorted(
            name
            for name in self.range_units.keys() | older.range_units.keys()
            if self.range_units.get(name, "") != older.range_units.get(name, "")
        )

    def facts_changed(self, older: Context) -> list[str]:
        """The facts whose status may be another now."""
        touched = self.doubts.keys() | older.doubts.keys()
        return sorted(fact for fact in touched if self.doubts.get(fact) != older.doubts.get(fact))
