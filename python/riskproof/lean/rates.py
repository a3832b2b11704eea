"""Limits on rates and on their gaps, as the terms of `Formal/Certificate/Support.lean`."""

from riskproof.bounds import covering
from riskproof.bounds.rates import GapDigest, RateDigest, Tabled
from riskproof.bounds.witnesses import TRIVIAL, Limit, Share, Stretches
from riskproof.lean.source import NO_EVIDENCE, digest, limit, number


def evidence(table: Tabled | None, found: Limit, depth: int) -> str:
    """An `Evidence`. If the limit is of another sort than the table, it shows only the bound 1."""
    if isinstance(table, RateDigest):
        return f".rate {_rate_limit(table, found, depth)}"
    if isinstance(table, GapDigest):
        return f".gap {_gap_limit(table, found, depth)}"
    return NO_EVIDENCE


def _rate_limit(rate: RateDigest, found: Limit, depth: int) -> str:
    weights = f"{rate.miss_weight:d}, {rate.hit_weight:d}"
    if not isinstance(found, Share):
        return f"⟨1, {weights}, 1, [], {limit(TRIVIAL, depth)}⟩"
    tested = f"{digest(covering.of_share(rate, found))}, {limit(found.limit, depth)}"
    return f"⟨{number(found.bound)}, {weights}, {number(found.share)}, {tested}⟩"


def _gap_limit(gap: GapDigest, found: Limit, depth: int) -> str:
    if not isinstance(found, Stretches):
        found = Stretches(TRIVIAL.bound, TRIVIAL, TRIVIAL, ())
    second = gap.rate(1)
    upper = _rate_limit(second, found.upper, depth)
    lower = _rate_limit(second.mirror(), found.lower, depth)
    parts = covering.of_stretches(gap, found) if found.stretches else []
    stretches = ",\n      ".join(
        f"⟨{number(low)}, {number(high)}, {digest(covers)}, {limit(tested, depth)}⟩"
        for (low, high, covers), tested in zip(parts, found.stretches, strict=True)
    )
    return f"⟨{number(found.bound)}, {upper}, {lower},\n     [{stretches}]⟩"
