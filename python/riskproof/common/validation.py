"""The range of inputs that riskproof accepts. The kernel can check everything inside it."""

import math
import operator
from collections.abc import Collection
from decimal import Decimal, InvalidOperation
from typing import SupportsIndex, TypeAlias

from riskproof.errors import InputError
from riskproof.messages.text import quoted

Number: TypeAlias = Decimal | str | float
LossSum: TypeAlias = int | Decimal

LOSS_PLACES = 9
"""Fractional losses are rounded to this many places: up for `errors`, down for the other total."""
BILLION: int = 10**LOSS_PLACES
"""A loss of 1. Fractional losses are whole numbers of billionths, so that their sums are exact."""
MAX_EXAMPLES = 10**9
MAX_TRIED = 2**1000
MAX_CANDIDATES = 20_000
MAX_GROUPS = 500
MAX_CANDIDATE_STRATA = 20_000
"""Candidates times strata. The kernel's time grows in step with it."""
MAX_WEIGHT_DIGITS = 30_000_000
"""Over all candidates and groups. A small file could otherwise make a Lean file of gigabytes."""
MAX_WORKERS = 10_000
MAX_SEED = 2**32 - 1
ROUNDS = 10**9
"""In a race on a benchmark, each example draws one of so many rounds."""
MAX_CERTIFICATE_BYTES = 32 * 2**20
MAX_PLACES = 30
MIN_DELTA = Decimal("1e-300")
MAX_DELTA_PLACES = 300 + MAX_PLACES


def whole(name: str, value: SupportsIndex, low: int, high: int) -> int:
    """Check that `value` is an integer from `low` to `high`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {quoted(value)}") from None
    if not low <= number <= high:
        limit = "2^1000" if high == MAX_TRIED else f"{high:,}"
        raise InputError(f"{name} must be from {low:,} to {limit}")
    return number


def total(name: str, value: int | Decimal, low: int, high: int | Decimal) -> None:
    """Check a sum of losses, which need not be whole."""
    if isinstance(value, Decimal):
        check_places(name, value, MAX_PLACES)
    if not low <= value <= high:
        raise InputError(f"{name} must be from {low:,} to {high:,}")


def as_decimal(value: Number) -> Decimal:
    """The digits that a value prints as, or NaN if they are not a number."""
    try:
        return Decimal(str(value))
    except InvalidOperation:
        return Decimal("NaN")


def check_places(name: str, number: Decimal, places: int) -> None:
    """Check that a decimal's exponent is small enough for exact arithmetic."""
    if not number.is_finite() or abs(int(number.as_tuple().exponent)) > places:
        raise InputError(f"{name} may have at most {places:,} decimal places")


def proportion(name: str, value: Number, places: int = MAX_PLACES) -> Decimal:
    """Read an exact decimal from 0 to 1. A float stands for the digits that it prints as."""
    number = as_decimal(value)
    if not (number.is_finite() and 0 <= number <= 1):
        raise InputError(f"{name} must be a decimal from 0 to 1, such as 0.05, not {quoted(value)}")
    check_places(name, number, places)
    return number.copy_abs()  # -0 is 0


def ends(low: Decimal, high: Decimal) -> None:
    """Check the range of scores or losses."""
    for end in (low, high):
        if not (end.is_finite() and end.copy_abs() < 10**MAX_PLACES):
            raise InputError(f"the ends of the range must be numbers within ±1e{MAX_PLACES}")
        check_places("the ends of the range", end, MAX_PLACES)
    if low >= high:
        raise InputError("the range must give its low end first, and then a higher one")


def delta(value: Number) -> Decimal:
    """Read a failure probability."""
    number = proportion("delta", value, MAX_DELTA_PLACES)
    if not MIN_DELTA <= number < 1:
        raise InputError(f"delta must be at least 1e-300 and below 1, not {quoted(value)}")
    return number


def examples(value: SupportsIndex) -> int:
    """Check a sample size."""
    return whole("the number of examples", value, 1, MAX_EXAMPLES)


def tried(value: SupportsIndex) -> int:
    """Check a number of candidates tried."""
    return whole("tried", value, 1, MAX_TRIED)


def candidates(value: int) -> int:
    """Check a number of candidates listed."""
    return whole("the number of candidates", value, 1, MAX_CANDIDATES)


def strata(listed: int, sizes: Collection[int], *, clustered: bool) -> None:
    """Check that the kernel can take so many candidates, in strata with so many examples each."""
    most = MAX_CANDIDATE_STRATA // len(sizes)
    kind = "strata of clusters of much the same size" if clustered else "groups"
    # The kernel weighs each group's rows by a common multiple of the sizes.
    digits = 0 if clustered else len(sizes) * math.log10(math.lcm(*sizes))
    if most * digits > MAX_WEIGHT_DIGITS:
        most = int(MAX_WEIGHT_DIGITS / digits)
        kind = "groups of such varied sizes"
    if listed > most:
        advice = "choose some with --only or --exclude"
        if not clustered:
            advice += ", or use fewer groups"
        raise InputError(
            f"{listed:,} candidates in {len(sizes):,} {kind} are too many for the kernel, which "
            f"takes {most:,}; {advice}"
        )
