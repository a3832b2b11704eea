"""Exact arithmetic on bounds, in whole units of their last place, and rounding them for print."""

from decimal import Context, Decimal

from riskproof.bounds.witnesses import PLACES, UpperBound

ONE: int = 10**PLACES
_EXACT = Context(prec=PLACES + 2)  # not the caller's, which may be too coarse


def units(upper_bound: UpperBound) -> int:
    """A bound as a whole number of units of its last place."""
    return int(upper_bound.bound.scaleb(PLACES, _EXACT))


def decimal(digits: int, places: int = PLACES) -> Decimal:
    """`digits / 10**places`, whatever the caller's decimal context."""
    return Decimal(f"{digits}e-{places}")


class Rounding:
    """Outward rounding of the figures that a certificate claims.

    To five significant digits of the least half-width, and never fewer than six places.
    """

    def __init__(self, half_width: int) -> None:
        self._places = min(max(6, PLACES + 5 - len(str(half_width))), PLACES)
        self._step = 10 ** (PLACES - self._places)

    def down(self, units: int) -> Decimal:
        """A number of units of the bounds' last place, rounded down."""
        return decimal(units // self._step, self._places)

    def up(self, units: int) -> Decimal:
        """A number of units of the bounds' last place, rounded up."""
        return decimal(-(-units // self._step), self._places)
