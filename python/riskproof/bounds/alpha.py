"""Sharing δ among the tails that may fail. A test at level alpha is given log(1/alpha)."""

import math
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache

PLACES = 40


@lru_cache(maxsize=1024)
def log_inv_alpha(shares: int, delta: Decimal) -> Decimal:
    """An upper bound on log(shares / δ), by enough for the kernel's lower bound on exp."""
    precise = Context(prec=60)
    logarithm = Fraction(precise.ln(precise.divide(shares, delta)))
    return Decimal(f"{math.ceil(logarithm * 10**PLACES) + 1}e-{PLACES}")
