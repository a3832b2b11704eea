"""From counts to a certificate, and back: choosing the claims, and naming any that fail.

The bounds need NumPy, so they are imported where they are used.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

from msgspec.structs import replace

from riskproof import limits
from riskproof.certificate import Candidate, Certificate, Method, Moments
from riskproof.errors import InputError
from riskproof.reading import Reading
from riskproof.text import counted, quoted, quoted_list

if TYPE_CHECKING:
    from riskproof.losses import Losses

METHODS = ("auto", "exact", "kl", "hoeffding")
MOMENT_PLACES = 4
MOMENT_ERROR = 1e-8
"""`Losses.moments` may be off by this much for each example."""


@dataclass(frozen=True)
class Settings:
    """The statistical choices, which must be made before the results are seen."""

    method: str
    delta: Decimal
    eta: Decimal
    tried: int | None

    @classmethod
    def read(
        cls, method: str, delta: limits.Number, eta: limits.Number, tried: int | None
    ) -> Settings:
        """Check a caller's arguments."""
        if method not in METHODS:
            raise InputError(f"method must be one of {quoted_list(METHODS)}, not {quoted(method)}")
        tried = None if tried is None else limits.tried(tried)
        return cls(method, limits.delta(delta), limits.proportion("eta", eta), tried)


def strongest(losses: Losses, settings: Settings, reading: Reading | None) -> Certificate:
    """The strongest claims that the counts support, rounded outward."""
    from riskproof.bounds import rounding
    from riskproof.bounds.evidence import Plan

    listed = len(losses.errors)
    tried = settings.tried or listed
    if tried < listed:
        raise InputError(
            f"tried is {tried}, but the input has {counted(listed, 'candidate')}; "
            "it must count every candidate that was tried on these examples"
        )
    plan = Plan(_method(losses, settings.method), losses.examples, tried, settings.delta, listed)
    selected = rounding.select(list(losses.errors.values()), losses.examples, settings.eta)
    candidates = _candidates(losses, list(losses.errors)[selected] if plan.paired else None)
    return rounding.certificate(plan, candidates, selected, settings.eta, reading)


def _method(losses: Losses, asked: str) -> Method:
    """`auto` goes by the kind of input, and never by the counts."""
    if asked == "hoeffding":
        return "hoeffding"
    paired = asked == "auto" and len(losses.errors) > 1
    if asked == "kl" or (asked == "auto" and losses.fractional):
        return "kl+paired" if paired and losses.has_rows else "kl"
    if losses.fractional:
        raise InputError(
            "the exact method needs one loss of 0 or 1 for each example, but these are fractional "
            "or averaged; use the method auto or kl"
        )
    return "exact+paired" if paired and losses.has_rows else "exact"


def _candidates(losses: Losses, selected: str | None, caution: int = 2) -> list[Candidate]:
    """The counts of each candidate, compared with the selected one if it is named."""
    candidates = [
        Candidate(name, errors, Decimal(0), Decimal(1), losses.errors_at_least.get(name))
        for name, errors in losses.errors.items()
    ]
    if selected is not None and losses.fractional and losses.has_rows:
        slack = caution * MOMENT_ERROR * losses.examples
        rows = zip(candidates, losses.moments(selected), strict=True)
        return [replace(c, moments=_rounded_up(sums, slack, losses.examples)) for c, sums in rows]
    if selected is not None and losses.has_rows:
        numbers = zip(candidates, losses.disagreements(selected), strict=True)
        return [replace(c, disagreements=int(number)) for c, number in numbers]
    return candidates


def _rounded_up(sums: Sequence[float], slack: float, examples: int) -> Moments:
    scale = 10**MOMENT_PLACES
    squares, cubes, fourths = (
        Decimal(f"{min(math.ceil((value + slack) * scale), examples * scale)}e-{MOMENT_PLACES}")
        for value in sums
    )
    return squares, cubes, fourths


def overclaims(certificate: Certificate) -> Iterator[str]:
    """Describe each claim that is stronger than the certificate's counts support."""
    from riskproof.bounds import rounding

    return rounding.overclaims(certificate)


def miscounts(certificate: Certificate, losses: Losses) -> Iterator[str]:
    """Describe each difference between a certificate and a recount."""
    if certificate.examples != losses.examples:
        yield f"it claims {certificate.examples:,} examples, but the data has {losses.examples:,}"
    if losses.fractional and certificate.method.startswith("exact"):
        yield "its method needs losses of 0 or 1, but the data's are fractional or averaged"
    compared = certificate.method.endswith("paired") and certificate.selected in losses.errors
    found = {c.name: c for c in _candidates(losses, certificate.selected if compared else None, 1)}
    for claimed in certificate.candidates:
        if (actual := found.pop(claimed.name, None)) is None:
            yield f"the data has no candidate {quoted(claimed.name)}"
        else:
            yield from _differences(claimed, actual)
    if found:
        yield f"the data has candidates that it does not list: {quoted_list(list(found))}"


def _differences(claimed: Candidate, actual: Candidate) -> Iterator[str]:
    name = quoted(claimed.name)
    if (claimed.errors, claimed.fewest_errors) != (actual.errors, actual.fewest_errors):
        yield f"it claims {claimed.total()} errors for {name}, but the data has {actual.total()}"
    elif claimed.disagreements not in (None, actual.disagreements):
        yield (
            f"it claims that {name} and the selected candidate differ on "
            f"{counted(claimed.disagreements or 0, 'example')}, but the data does not agree"
        )
    elif claimed.moments and not (
        actual.moments and all(map(Decimal.__ge__, claimed.moments, actual.moments))
    ):
        yield f"the moments of {name} are below the data's"
