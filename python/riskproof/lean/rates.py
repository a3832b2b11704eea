"""Bounds on rates and on their gaps, as the terms of `Formal/Certificate/Support.lean`."""

from riskproof.bounds import covering
from riskproof.bounds.rates import GapSummary, RateSummary, Tabled
from riskproof.bounds.witnesses import TRIVIAL, Share, Stretches, UpperBound
from riskproof.lean.source import NO_EVIDENCE, number, stratified_summary, upper_bound


def evidence(table: Tabled | None, found: UpperBound, depth: int) -> str:
    """An `Evidence`. If the bound is of another sort than the table, it shows only the bound 1."""
    if isinstance(table, RateSummary):
        return f".rate {_rate_bound(table, found, depth)}"
    if isinstance(table, GapSummary):
        return f".gap {_gap_bound(table, found, depth)}"
    return NO_EVIDENCE


def _rate_bound(rate: RateSummary, found: UpperBound, depth: int) -> str:
    weights = f"{rate.miss_weight:d}, {rate.hit_weight:d}"
    if not isinstance(found, Share):
        return f"⟨1, {weights}, 1, [], {upper_bound(TRIVIAL, depth)}⟩"
    tested = (
        f"{stratified_summary(covering.of_share(rate, found))}, {upper_bound(found.limit, depth)}"
    )
    return f"⟨{number(found.bound)}, {weights}, {number(found.share)}, {tested}⟩"


def _gap_bound(gap: GapSummary, found: UpperBound, depth: int) -> str:
    if not isinstance(found, Stretches):
        found = Stretches(TRIVIAL.bound, TRIVIAL, TRIVIAL, ())
    second = gap.rate(1)
    upper = _rate_bound(second, found.upper, depth)
    lower = _rate_bound(second.mirror(), found.lower, depth)
    parts = covering.of_stretches(gap, found) if found.stretches else []
    stretches = ",\n      ".join(
        f"⟨{number(low)}, {number(high)}, "
        f"{stratified_summary(covers)}, {upper_bound(tested, depth)}⟩"
        for (low, high, covers), tested in zip(parts, found.stretches, strict=True)
    )
    return f"⟨{number(found.bound)}, {upper}, {lower},\n     [{stretches}]⟩"
