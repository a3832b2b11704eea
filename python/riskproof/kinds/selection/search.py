"""From losses to the strongest certificate that they support."""

import math
from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from riskproof.certificate import Method
from riskproof.errors import InputError
from riskproof.kinds.selection import rounding
from riskproof.kinds.selection.evidence import Plan
from riskproof.kinds.selection.record import Candidate, Certificate, Moments
from riskproof.losses import Losses
from riskproof.reading import Reading
from riskproof.robust.record import Robustness
from riskproof.settings import Settings
from riskproof.text import counted

MOMENT_PLACES = 4
MOMENT_ERROR = 1e-8
"""`Losses.moments` may be off by this much for each example."""


def strongest(losses: Losses, settings: Settings, reading: Reading | None) -> Certificate:
    """The strongest claims that the counts support, rounded outward."""
    listed = len(losses.errors)
    tried = settings.tried or listed
    if tried < listed:
        raise InputError(
            f"tried is {tried}, but the input has {counted(listed, 'candidate')}; "
            "it must count every candidate that was tried on these examples"
        )
    plan = Plan(_method(losses, settings.method), losses.examples, tried, settings.delta, listed)
    selected = rounding.select(list(losses.errors.values()), losses.examples, settings.eta)
    candidates = counts_of(losses, list(losses.errors)[selected] if plan.paired else None)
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


def counts_of(losses: Losses, selected: str | None, caution: int = 2) -> list[Candidate]:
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


def as_robust(certificate: Certificate, robust: Robustness) -> Certificate:
    """Keep only the claims that survive if the `upper_only` made fewer errors than were counted.

    Any of them could have no risk at all, so nothing can be said of who is best, or by how much.
    """
    if not (upper_only := set(robust.upper_only)):
        return replace(certificate, robust=robust)
    return replace(
        certificate,
        candidates=tuple(
            replace(c, lower=Decimal(0)) if c.name in upper_only else c
            for c in certificate.candidates
        ),
        contenders=tuple(c.name for c in certificate.candidates),
        excess_risk=max(certificate.excess_risk, certificate.winner.upper),
        robust=robust,
    )
