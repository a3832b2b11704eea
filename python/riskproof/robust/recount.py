"""Counting a robust certificate's losses again, at its own radius and threshold."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import product
from typing import Any

import numpy as np

from riskproof.common.validation import as_decimal
from riskproof.errors import InputError
from riskproof.losses import Losses
from riskproof.messages.text import quoted_list
from riskproof.robust.losses import NotLinear, robust_losses
from riskproof.robust.models import named
from riskproof.robust.record import Robustness


def recount(
    claimed: Robustness,
    models: Any,
    data: Any,
    y: Any,
    miscounts: Callable[[Losses], Iterable[str]],
) -> tuple[list[str], tuple[str, ...]]:
    """How the certificate differs from a recount, and the notes on that count.

    A certificate records only the digits of its radius and threshold, but a float is also counted
    at its binary value. So it may match any form of those digits. That is safe, because each form
    counts every error that the digits themselves give.
    """
    if data is None or y is None:
        raise InputError("models need the held-out data to be recounted: pass X and y")
    models = named(models)  # an iterator would be used up by the first count
    cuts = [None] if claimed.threshold is None else _forms(claimed.threshold)
    first: list[str] = []
    for radius, cut in product(_forms(claimed.radius), cuts):
        try:
            found = robust_losses(models, data, y, radius, cut)
        except NotLinear:
            return ["it has no threshold, so its models are linear, but these are not all so"], ()
        failures = [*miscounts(found.losses()), *_differences(claimed, found.upper_only)]
        if not failures:
            return [], found.notes
        first = first or failures
    where = "no threshold" if claimed.threshold is None else f"threshold {claimed.threshold:g}"
    return [f"with radius {claimed.radius:g} and {where}, {failure}" for failure in first], ()


def _forms(number: Decimal) -> list[Any]:
    """The number, and each float of another value that prints as it."""
    with np.errstate(over="ignore"):
        floats: list[Any] = [width(float(number)) for width in (np.float64, np.float32, np.float16)]
    others = {}
    for each in floats:
        if as_decimal(each) == number and Decimal.from_float(float(each)) != number:
            others[float(each)] = each
    return [number, *others.values()]


def _differences(claimed: Robustness, upper_only: Iterable[str]) -> Iterator[str]:
    """Describe each candidate that is wrongly listed, or not listed, as `upper_only`."""
    said = set(claimed.upper_only)
    found = set(upper_only)
    names = sorted(found - said)
    if names:
        yield f"it claims exact losses for {quoted_list(names)}, but they are only upper bounds"
    names = sorted(said - found)
    if names:
        yield f"it lists {quoted_list(names)} as upper_only, but the losses are exact"
