"""Limits on rates and on their gaps, from the test of a mean that the sampling has."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import islice
from statistics import NormalDist
from typing import TypeAlias

import riskproof.lean.rates as lean
from riskproof.bounds import covering, search
from riskproof.bounds.crossing import Crossing
from riskproof.bounds.digests import Digest
from riskproof.bounds.rates import GapDigest, RateDigest, Tabled
from riskproof.bounds.rounding import ONE, decimal
from riskproof.bounds.summaries import Binary, Ternary
from riskproof.bounds.witnesses import HALF, TRIVIAL, Limit, Share, Stretches
from riskproof.samplings.sample import Sample
from riskproof.samplings.testing import Gaffke, Test

END_SHARE, CONTRAST_SHARE = Decimal("0.02"), Decimal("0.96")
"""Of a gap's failure probability: for each end of the second rate, and for the contrast."""
FINE_STRETCHES = 24
QUICK_STRETCHES = 240
"""The gaps that are searched together share so many, though each has at least two."""
SIGN_STRETCHES = (1, 3, 16)
"""Tried in turn on a pair that may be put in order. The last needs `FEW_CANDIDATES`."""
FEW_CANDIDATES = 20
REACH = 0.8
"""No test puts a pair in order with under this share of the lead that normal theory asks for."""
MARGINS = 2
"""Every search has the same, so that one from the counts alone finds the same limit again."""

Judge: TypeAlias = Callable[[Sequence[Digest]], list[Limit]]
"""Gives the limits of some plain digests."""


class RateTest(Test):
    """The test of a rate. A bound is tried by testing a statistic that depends on it."""

    general = True

    def __init__(self, sample: Sample, weight: int, of_means: Test) -> None:
        super().__init__(sample, weight)
        self._of_means = of_means
        self._known: dict[tuple[RateDigest, Decimal], Limit] = {}

    def limits(
        self, digests: Sequence[Digest], level: Decimal, margins: int, depth: int | None = None
    ) -> list[Limit]:
        rates = [digest for digest in digests if isinstance(digest, RateDigest)]
        gaps = list(dict.fromkeys(each for each in digests if isinstance(each, GapDigest)))
        found: dict[Digest, Limit] = dict(zip(rates, self._shares(rates, level), strict=True))
        judge = self._quick(_raised(level, CONTRAST_SHARE))
        stretches = min(max(QUICK_STRETCHES // max(len(gaps), 1), 2), Stretches.FREE)
        found.update(zip(gaps, self._gaps(gaps, level, stretches, judge), strict=True))
        return [found.get(digest, TRIVIAL) for digest in digests]

    def signs(self, digests: Sequence[Digest], level: Decimal, margins: int) -> list[Limit]:
        needed = -REACH * NormalDist().inv_cdf(min(max(math.exp(-level), 1e-300), 0.5))
        hopeful = [each for each in dict.fromkeys(digests) if each.lead() >= needed]
        rates = [each for each in hopeful if isinstance(each, RateDigest)]
        found: dict[Digest, Limit] = dict(zip(rates, self._rate_signs(rates, level), strict=True))
        judge = self._quick(_raised(level, CONTRAST_SHARE))
        gaps = [each for each in hopeful if isinstance(each, GapDigest)]
        are_few = self._sample.tried <= FEW_CANDIDATES
        for stretches in SIGN_STRETCHES if are_few else SIGN_STRETCHES[:-1]:
            trials = [(gap, HALF, *ends) for gap, ends in self._with_ends(gaps, level)]
            for gap, (shortfall, limit) in zip(gaps, _tried(trials, stretches, judge), strict=True):
                if shortfall <= 0:
                    found[gap] = limit
            gaps = [gap for gap in gaps if gap not in found]
        return [found.get(digest, TRIVIAL) for digest in digests]

    def tightened(
        self, digest: Digest, limit: Limit, level: Decimal, margins: int, steps: int
    ) -> Limit:
        """Finer stretches for a gap, or a sharper test of a rate, if there is time."""
        if isinstance(digest, RateDigest):
            found = self._tightened_share(digest, limit, level, steps)
        elif isinstance(digest, GapDigest) and steps >= Stretches.STEPS * FINE_STRETCHES:
            judge = self._quick(_raised(level, CONTRAST_SHARE))
            [found] = self._gaps([digest], level, FINE_STRETCHES, judge)
        else:
            return limit
        return min(limit, found, key=lambda each: each.bound)

    def evidence(self, digest: Digest | None, limit: Limit, depth: int) -> str:
        return lean.evidence(digest if isinstance(digest, Tabled) else None, limit, depth)

    def _term(self) -> str:
        return self._of_means._term()

    def _quick(self, level: Decimal) -> Judge:
        return partial(self._of_means.limits, level=level, margins=MARGINS)

    # One rate

    def _shares(self, rates: Sequence[RateDigest], level: Decimal) -> list[Limit]:
        """Each rate's limit. Where units count in full or not at all, it takes no search."""
        new = [rate for rate in dict.fromkeys(rates) if (rate, level) not in self._known]
        plain = {rate: digest for rate in new if (digest := covering.whole_units(rate))}
        found = dict(zip(plain, _of_whole_units(list(plain.values()), level), strict=True))
        self._known |= {(rate, level): _whole(rate, limit) for rate, limit in found.items()}
        others = [rate for rate in new if rate not in plain]
        searched = _searched_shares(others, self._quick(level))
        self._known |= {(rate, level): limit for rate, limit in zip(others, searched, strict=True)}
        return [self._known[rate, level] for rate in rates]

    def _rate_signs(self, rates: Sequence[RateDigest], level: Decimal) -> list[Limit]:
        """Limits of 1/2 where there are any. The rates are gaps, whose values weigh the same."""
        plain = {rate: digest for rate in rates if (digest := covering.whole_units(rate))}
        tied = {rate: d.plain for rate, d in plain.items() if isinstance(d.plain, Ternary)}
        signs = search.sign_limits(list(tied.values()), level, MARGINS)
        found = {rate: _whole(rate, limit) for rate, limit in zip(tied, signs, strict=True)}
        untied = [rate for rate in plain if rate not in tied]
        found.update(zip(untied, self._shares(untied, level), strict=True))
        others = [rate for rate in rates if rate not in plain]
        limits = self._quick(level)([covering.filled(rate, HALF) for rate in others])
        for rate, limit in zip(others, limits, strict=True):
            found[rate] = Share(HALF, HALF, limit) if limit.bound <= HALF else TRIVIAL
        return [found[rate] for rate in rates]

    def _tightened_share(self, rate: RateDigest, limit: Limit, level: Decimal, steps: int) -> Limit:
        if plain := covering.whole_units(rate):
            quick = limit.limit if isinstance(limit, Share) else TRIVIAL
            test = Gaffke(self._sample, plain.weight)
            return _whole(rate, test.tightened(plain, quick, level, MARGINS, steps))

        def judge(digests: Sequence[Digest]) -> list[Limit]:
            pairs = zip(digests, self._quick(level)(digests), strict=True)
            return [self._of_means.tightened(*pair, level, MARGINS, steps) for pair in pairs]

        return _searched_shares([rate], judge)[0] if rate.may_drop_units else limit

    # Two rates

    def _with_ends(
        self, gaps: Sequence[GapDigest], level: Decimal
    ) -> list[tuple[GapDigest, tuple[Limit, Limit]]]:
        """Each gap with the limits on its second rate, and on one less that."""
        seconds = [gap.rate(1) for gap in gaps]
        both = self._shares([*seconds, *(r.mirror() for r in seconds)], _raised(level, END_SHARE))
        return list(zip(gaps, zip(both, both[len(gaps) :], strict=False), strict=True))

    def _gaps(
        self, gaps: Sequence[GapDigest], level: Decimal, stretches: int, judge: Judge
    ) -> list[Limit]:
        searches = [(_gap_search(gap), gap, ends) for gap, ends in self._with_ends(gaps, level)]
        while open_ := [each for each in searches if not each[0].is_done]:
            trials = [(gap, crossing.bound, *ends) for crossing, gap, ends in open_]
            for (crossing, _, _), outcome in zip(
                open_, _tried(trials, stretches, judge), strict=True
            ):
                crossing.report(*outcome)
        return [crossing.best[1] if crossing.best else TRIVIAL for crossing, _, _ in searches]


def _raised(level: Decimal, share: Decimal) -> Decimal:
    """The level for a share of a failure probability. The margins cover its rounding."""
    return Decimal(float(level) - math.log(share))


def _of_whole_units(digests: Sequence[Digest], level: Decimal) -> list[Limit]:
    """The limits of samples of different sizes. Those with ties mostly have the same."""
    counts = {d: (d.plain.most, d.weight) for d in digests if isinstance(d.plain, Binary)}
    found = dict(
        zip(counts, search.binomial_limits(list(counts.values()), level, MARGINS), strict=True)
    )
    for size in {digest.weight for digest in digests if digest not in counts}:
        alike = [digest for digest in digests if digest.weight == size and digest not in counts]
        summaries = [digest.layers[0].summary for digest in alike]
        found.update(zip(alike, search.cheap_limits(summaries, size, level, MARGINS), strict=True))
    return [found[digest] for digest in digests]


def _weighted(rate: RateDigest, share: Decimal) -> Decimal:
    """The rate at which misses are this share of the misses and hits, rounded up."""
    misses, hits = rate.miss_weight * Fraction(share), rate.hit_weight * (1 - Fraction(share))
    return (
        share
        if rate.miss_weight == rate.hit_weight
        else decimal(-(-misses * ONE // (misses + hits)))
    )


def _whole(rate: RateDigest, limit: Limit) -> Limit:
    """A rate's limit, from that on the mean of its whole units."""
    if limit.bound == 1:
        return TRIVIAL
    return Share(_weighted(rate, limit.bound), limit.bound, limit)


def _searched_shares(rates: Sequence[RateDigest], judge: Judge) -> list[Limit]:
    searches = [(_share_search(rate), rate) for rate in rates]
    while open_ := [(crossing, rate) for crossing, rate in searches if not crossing.is_done]:
        limits = judge([covering.filled(rate, crossing.bound) for crossing, rate in open_])
        for (crossing, rate), limit in zip(open_, limits, strict=True):
            share = crossing.bound
            shortfall = float(Fraction(limit.bound) - Fraction(share))
            crossing.report(shortfall, Share(_weighted(rate, share), share, limit))
    return [crossing.best[1] if crossing.best else TRIVIAL for crossing, _ in searches]


def _share_search(rate: RateDigest) -> Crossing[Limit]:
    misses, hits = rate.counts()
    both = misses.most + hits.least
    if not hits.least:
        return Crossing(1, 0)
    return Crossing(float(misses.most / both), float(both / rate.weight))


def _gap_search(gap: GapDigest) -> Crossing[Limit]:
    observed, (misses, hits) = gap.observed(), gap.counts()
    if observed is None:
        return Crossing(1, 0)
    weighted = gap.miss_weight * misses.most + gap.hit_weight * hits.most
    scale = 2 * gap.miss_weight + gap.hit_weight  # half a contrast's, at the middle rate
    return Crossing(float(observed.most), float(weighted / gap.weight) / scale)


def _tried(
    trials: Sequence[tuple[GapDigest, Decimal, Limit, Limit]], stretches: int, judge: Judge
) -> list[tuple[float, Limit]]:
    """For each gap, bound and two limits on the second rate: by how much the worst stretch falls
    short of showing the bound, and the limit that they would all make."""
    digests = [
        digest
        for gap, bound, upper, lower in trials
        for digest in covering.contrasts(gap, bound, covering.stretch_ends(upper, lower, stretches))
    ]
    limits, outcomes = iter(judge(digests)), list[tuple[float, Limit]]()
    for _, bound, upper, lower in trials:
        own = tuple(islice(limits, stretches))
        shortfall = Fraction(max(each.bound for each in own)) - Fraction(covering.NEUTRAL)
        outcomes.append((float(shortfall), Stretches(bound, upper, lower, own)))
    return outcomes
