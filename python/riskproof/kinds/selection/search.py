"""From losses to the strongest certificate that they support."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from msgspec.structs import replace

from riskproof.bounds.histograms import laddered, merged
from riskproof.bounds.rounding import ONE, Rounding
from riskproof.bounds.search import hoeffding_radius
from riskproof.bounds.summaries import Histogram
from riskproof.bounds.witnesses import HALF
from riskproof.certificate import FORMAT, Method
from riskproof.errors import InputError
from riskproof.kinds.selection import witness
from riskproof.kinds.selection.claims import Claims, select
from riskproof.kinds.selection.evidence import Evidence
from riskproof.kinds.selection.record import Candidate, Certificate, Limits
from riskproof.losses import Losses
from riskproof.reading import Reading
from riskproof.robust.record import Robustness
from riskproof.settings import Settings
from riskproof.text import counted

MARGINS = 2
FURTHER_BINS = (3, 4, 6, 12)
"""Tried in turn on a rival that would otherwise widen the gap."""


def strongest(
    losses: Losses, settings: Settings, reading: Reading | None, robust: Robustness | None = None
) -> Certificate:
    """The strongest claims that the losses support, rounded outward."""
    names = list(losses.errors)
    tried = settings.tried or len(names)
    if tried < len(names):
        raise InputError(
            f"tried is {tried}, but the input has {counted(len(names), 'candidate')}; "
            "it must count every candidate that was tried on these examples"
        )
    # Under `exclude`, the values decide how many are listed, so that number must decide nothing.
    several = tried > 1 if reading and reading.missing == "exclude" else len(names) > 1
    method = _method(settings.method, several and losses.has_rows)
    selected = names[select(list(losses.errors.values()), losses.examples, settings.eta)]
    draft = Certificate(
        format=FORMAT,
        kind="selection",
        sampling="independent",
        method=method,
        examples=losses.examples,
        tried=tried,
        delta=settings.delta,
        eta=settings.eta,
        selected=selected,
        excess_risk=Decimal(1),
        contenders=(),
        candidates=_counts(losses, method, selected),
        reading=reading,
        robust=robust,
    )
    limits = witness.intervals(Evidence(draft), MARGINS)
    if draft.paired and losses.fractional:
        draft = _with_differences(draft, losses, limits)
    return _with_claims(draft, witness.with_leads(Evidence(draft), limits, MARGINS))


def _method(asked: str, comparable: bool) -> Method:
    if asked == "auto":
        return "exact+paired" if comparable else "exact"
    return "kl" if asked == "kl" else "exact" if asked == "exact" else "hoeffding"


def _counts(losses: Losses, method: Method, selected: str) -> tuple[Candidate, ...]:
    """Each candidate's total, and what else its interval and its comparison need."""
    candidates = [
        Candidate(name, errors, Decimal(0), Decimal(1), losses.errors_at_least.get(name))
        for name, errors in losses.errors.items()
    ]
    if not method.startswith("exact"):
        return tuple(candidates)
    binary = losses.binary_candidates()
    if graded := [p for p, c in enumerate(candidates) if c.name not in binary]:
        graded.sort(key=lambda p: (candidates[p].name != selected, candidates[p].errors))
        for position, histogram in laddered(losses.tally(), graded).items():
            candidates[position] = replace(candidates[position], histogram=histogram)
    if method == "exact+paired" and selected in binary:
        candidates = [
            replace(c, disagreements=int(number)) if c.name in binary else c
            for c, number in zip(candidates, losses.disagreements(selected), strict=True)
        ]
    return tuple(candidates)


def _with_differences(draft: Certificate, losses: Losses, limits: Sequence[Limits]) -> Certificate:
    """Compare the winner with each rival that the intervals leave, and finely with the closest."""
    candidates = list(draft.candidates)
    rivals = [p for p in witness.rivals(draft, limits) if candidates[p].disagreements is None]
    if not rivals:
        return draft
    tally, evidence = losses.tally(versus=draft.selected), Evidence(draft)

    def leads(histograms: Iterable[tuple[int, Histogram]]) -> dict[int, Decimal]:
        summaries = {p: histogram.summary(difference=True) for p, histogram in histograms}
        return {p: limit.bound for p, limit in witness.leads(evidence, summaries, MARGINS).items()}

    rough = leads(zip(rivals, merged(tally, rivals, FURTHER_BINS[-1]), strict=True))
    rivals.sort(key=rough.__getitem__, reverse=True)
    found = laddered(tally, rivals)
    bounds = leads(found.items())
    enough = max(bounds[rivals[0]], HALF)
    for bins in FURTHER_BINS:
        if wide := [p for p in rivals if bounds[p] > enough and len(found[p].bins) < bins]:
            found.update(zip(wide, merged(tally, wide, bins), strict=True))
            bounds.update(leads((p, found[p]) for p in wide))
    for position, histogram in found.items():
        candidates[position] = replace(candidates[position], differences=histogram)
    return replace(draft, candidates=tuple(candidates))


def _with_claims(draft: Certificate, limits: tuple[Limits, ...]) -> Certificate:
    claims = Claims(draft, limits)
    rounded, excess, contenders = claims.rounding(), claims.excess_risk, list(claims.leads)
    if draft.method == "hoeffding":  # it claims the textbook's 2a + η
        radius = hoeffding_radius(draft.examples, Evidence(draft).level, MARGINS)
        rounded = Rounding(radius)
        excess = max(excess, min(2 * radius + math.ceil(Fraction(draft.eta) * ONE), ONE))
    if draft.robust and draft.robust.upper_only:  # any of them could have no risk at all
        contenders = list(range(len(limits)))
        excess = max(excess, claims.upper[draft.candidates.index(draft.winner)])
    return replace(
        draft,
        excess_risk=rounded.up(excess),
        contenders=tuple(draft.candidates[position].name for position in contenders),
        candidates=tuple(
            c.with_interval(rounded.down(lower), rounded.up(upper))
            for c, lower, upper in zip(draft.candidates, claims.lower, claims.upper, strict=True)
        ),
        witness=limits,
    )
