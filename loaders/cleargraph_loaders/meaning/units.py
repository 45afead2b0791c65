"""Exact conversion of quantities to base units, so that 1 kW equals 1000 W."""

from __future__ import annotations

import re
import sys
import unicodedata
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

# Names, one-digit powers and operators. Anything more could make the parser compute without bound.
_EXPRESSION = re.compile(r"(?:1(?=/|$)|(?:[^\W\d]|[°%‰])++(?:\^-?\d)?|[ */·()])++")
_BARE_POWER = re.compile(r"(?<=[^\W\d])(?:\*\*)?(-?\d)")
_LONGEST = 40


class Conversion(NamedTuple):
    """base amount = amount * factor + offset. The numbers are fractions, as text."""

    base: str
    factor: str = "1"
    offset: str = "0"


class Units:
    """Converts units, remembering each one, because the unit library takes long to load."""

    def __init__(self, known: dict[str, Conversion] | None = None) -> None:
        self.known = known or {}

    def conversion(self, unit: str) -> Conversion:
        """How a unit relates to its base unit. An unknown unit is its own base, so it compares as text."""
        if unit not in self.known:
            self.known[unit] = _look_up(unit)
        return self.known[unit]

    def to_base(self, amount: float, unit: str) -> tuple[float | None, str]:
        """The amount in base units, rounded once, and those units. None is an amount past a float's range."""
        base, factor, offset = self.conversion(unit)
        # From the decimal text: the float nearest to 0.1 is not a tenth.
        exact = Fraction(str(amount)) * _fraction(factor) + _fraction(offset)
        if exact.denominator == 1 and abs(exact) < 2**63:
            return exact.numerator, base
        return (float(exact) if abs(exact) <= sys.float_info.max else None), base


_fraction = cache(Fraction)


def _look_up(unit: str) -> Conversion:
    spelled = _BARE_POWER.sub(r"^\1", unicodedata.normalize("NFKC", unit).replace("\u2212", "-"))
    # "pcs" counts pieces, not parsecs.
    if len(spelled) > _LONGEST or not _EXPRESSION.fullmatch(spelled) or "**" in spelled or spelled == "pcs":
        return Conversion(unit)
    try:
        zero, one, two = (_registry().Quantity(Fraction(n), spelled).to_base_units() for n in range(3))
        factor = Fraction(one.magnitude) - Fraction(zero.magnitude)
        if Fraction(two.magnitude) - Fraction(one.magnitude) != factor:
            return Conversion(unit)  # A logarithmic scale.
        powers = sorted(one.unit_items())
    except Exception:  # noqa: BLE001 - pint reports text that is no unit with errors of many types.
        return Conversion(unit)
    base = "*".join(name if power == 1 else f"{name}^{power}" for name, power in powers)
    return Conversion(base or "1", str(factor), str(Fraction(zero.magnitude)))


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)
