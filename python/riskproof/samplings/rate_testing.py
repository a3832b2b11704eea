"""Bounds on rates and on their gaps, from the test of a mean that the sampling has."""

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
from riskproof.bounds.rates import GapSummary, RateSummary, Tabled
from riskproof.bounds.rounding import ONE, decimal
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.summaries import Binary, Ternary
from riskproof.bounds.witnesses import HALF, TRIVIAL, Share, Stretches, UpperBound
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
"""Every search has the same, so that one from the counts alone finds the same bound again."""

Judge: TypeAlias = Callable[[Sequence[StratifiedSummary]], list[UpperBound]]
"""Gives the bounds of some plain summaries."""


class RateTest(Test):
    """The test of a rate. A bound is tried by testing a statistic that depends on it."""

    general = True

    def __init__(self, sample: Sample, weight: int, of_means: Test) -> None:
        super().__init__(sample, weight)
        self._of_means = of_means
        self._known: dict[tuple[RateSummary, Decimal], UpperBound] = {}

    def upper_bounds(
        self,
        summaries: Sequence[StratifiedSummary],
        log_inv_alpha: Decimal,
        margins: int,
        depth: int | None = None,
    ) -> list[UpperBound]:
        rates = [summary for summary in summaries if isinstance(summary, RateSummary)]
        gaps = list(dict.fromkeys(each for each in summaries if isinstance(each, GapSummary)))
        found: dict[StratifiedSummary, UpperBound] = dict(
            zip(rates, self._shares(rates, log_inv_alpha), strict=True)
        )
        judge = self._quick(_raised(log_inv_alpha, CONTRAST_SHARE))
        stretches = min(max(QUICK_STRETCHES // max(len(gaps), 1), 2), Stretches.FREE)
        found.update(zip(gaps, self._gaps(gaps, log_inv_alpha, stretches, judge), strict=True))
        return [found.get(summary, TRIVIAL) for summary in summaries]

    def signs(
        self, summaries: Sequence[StratifiedSummary], log_inv_alpha: Decimal, margins: int
    ) -> list[UpperBound]:
        needed = -REACH * NormalDist().inv_cdf(min(max(math.exp(-log_inv_alpha), 1e-300), 0.5))
        hopeful = [each for each in dict.fromkeys(summaries) if each.lead() >= needed]
        rates = [each for each in hopeful if isinstance(each, RateSummary)]
        found: dict[StratifiedSummary, UpperBound] = dict(
            zip(rates, self._rate_signs(rates, log_inv_alpha), strict=True)
        )
        judge = self._quick(_raised(log_inv_alpha, CONTRAST_SHARE))
        gaps = [each for each in hopeful if isinstance(each, GapSummary)]
        are_few = self._sample.tried <= FEW_CANDIDATES
        for stretches in SIGN_STRETCHES if are_few else SIGN_STRETCHES[:-1]:
            trials = [(gap, HALF, *ends) for gap, ends in self._with_ends(gaps, log_inv_alpha)]
            for gap, (shortfall, upper_bound) in zip(
                gaps, _tried(trials, stretches, judge), strict=True
            ):
                if shortfall <= 0:
                    found[gap] = upper_bound
            gaps = [gap for gap in gaps if gap not in found]
        return [found.get(summary, TRIVIAL) for summary in summaries]

    def tightened(
        self,
        summary: StratifiedSummary,
        upper_bound: UpperBound,
        log_inv_alpha: Decimal,
        margins: int,
        steps: int,
    ) -> UpperBound:
        """Finer stretches for a gap, or a sharper test of a rate, if there is time."""
        if isinstance(summary, RateSummary):
            found = self._tightened_share(summary, upper_bound, log_inv_alpha, steps)
        elif isinstance(summary, GapSummary) and steps >= Stretches.STEPS * FINE_STRETCHES:
            judge = self._quick(_raised(log_inv_alpha, CONTRAST_SHARE))
            [found] = self._gaps([summary], log_inv_alpha, FINE_STRETCHES, judge)
        else:
            return upper_bound
        return min(upper_bound, found, key=lambda each: each.bound)

    def evidence(
        self, summary: StratifiedSummary | None, upper_bound: UpperBound, depth: int
    ) -> str:
        return lean.evidence(summary if isinstance(summary, Tabled) else None, upper_bound, depth)

    def _term(self) -> str:
        return self._of_means._term()

    def _quick(self, log_inv_alpha: Decimal) -> Judge:
        """The quick test of means at this log(1/alpha)."""
        return partial(self._of_means.upper_bounds, log_inv_alpha=log_inv_alpha, margins=MARGINS)

    # One rate

    def _shares(self, rates: Sequence[RateSummary], log_inv_alpha: Decimal) -> list[UpperBound]:
        """Each rate's bound. Where units count in full or not at all, it takes no search."""
        new = [rate for rate in dict.fromkeys(rates) if (rate, log_inv_alpha) not in self._known]
        plain = _whole_units(new)
        found = dict(zip(plain, _of_whole_units(list(plain.values()), log_inv_alpha), strict=True))
        for rate, upper_bound in found.items():
            self._known[rate, log_inv_alpha] = _whole(rate, upper_bound)
        others = [rate for rate in new if rate not in plain]
        searched = _searched_shares(others, self._quick(log_inv_alpha))
        for rate, upper_bound in zip(others, searched, strict=True):
            self._known[rate, log_inv_alpha] = upper_bound
        return [self._known[rate, log_inv_alpha] for rate in rates]

    def _rate_signs(self, rates: Sequence[RateSummary], log_inv_alpha: Decimal) -> list[UpperBound]:
        """Bounds of 1/2 where there are any. The rates are gaps, whose values weigh the same."""
        plain = _whole_units(rates)
        tied = {rate: d.plain for rate, d in plain.items() if isinstance(d.plain, Ternary)}
        signs = search.sign_bounds(list(tied.values()), log_inv_alpha, MARGINS)
        found = {
            rate: _whole(rate, upper_bound) for rate, upper_bound in zip(tied, signs, strict=True)
        }
        untied = [rate for rate in plain if rate not in tied]
        found.update(zip(untied, self._shares(untied, log_inv_alpha), strict=True))
        others = [rate for rate in rates if rate not in plain]
        upper_bounds = self._quick(log_inv_alpha)([covering.filled(rate, HALF) for rate in others])
        for rate, upper_bound in zip(others, upper_bounds, strict=True):
            found[rate] = Share(HALF, HALF, upper_bound) if upper_bound.bound <= HALF else TRIVIAL
        return [found[rate] for rate in rates]

    def _tightened_share(
        self, rate: RateSummary, upper_bound: UpperBound, log_inv_alpha: Decimal, steps: int
    ) -> UpperBound:
        """A rate's bound from the exact test, where that applies."""
        plain = covering.whole_units(rate)
        if plain:
            quick = upper_bound.limit if isinstance(upper_bound, Share) else TRIVIAL
            test = Gaffke(self._sample, plain.weight)
            return _whole(rate, test.tightened(plain, quick, log_inv_alpha, MARGINS, steps))

        def judge(summaries: Sequence[StratifiedSummary]) -> list[UpperBound]:
            pairs = zip(summaries, self._quick(log_inv_alpha)(summaries), strict=True)
            return [
                self._of_means.tightened(*pair, log_inv_alpha, MARGINS, steps) for pair in pairs
            ]

        return _searched_shares([rate], judge)[0] if rate.may_drop_units else upper_bound

    # Two rates

    def _with_ends(
        self, gaps: Sequence[GapSummary], log_inv_alpha: Decimal
    ) -> list[tuple[GapSummary, tuple[UpperBound, UpperBound]]]:
        """Each gap with the bounds on its second rate, and on one less that."""
        seconds = [gap.rate(1) for gap in gaps]
        both = self._shares(
            [*seconds, *(r.mirror() for r in seconds)], _raised(log_inv_alpha, END_SHARE)
        )
        return list(zip(gaps, zip(both, both[len(gaps) :], strict=False), strict=True))

    def _gaps(
        self, gaps: Sequence[GapSummary], log_inv_alpha: Decimal, stretches: int, judge: Judge
    ) -> list[UpperBound]:
        """Each gap's bound, from a search for the least at which all its stretches pass."""
        searches = [
            (_gap_search(gap), gap, ends) for gap, ends in self._with_ends(gaps, log_inv_alpha)
        ]
        while open_ := [each for each in searches if not each[0].is_done]:
            trials = [(gap, crossing.bound, *ends) for crossing, gap, ends in open_]
            outcomes = _tried(trials, stretches, judge)
            for (crossing, _, _), outcome in zip(open_, outcomes, strict=True):
                crossing.report(*outcome)
        return [crossing.best[1] if crossing.best else TRIVIAL for crossing, _, _ in searches]


def _whole_units(rates: Sequence[RateSummary]) -> dict[RateSummary, StratifiedSummary]:
    """The rates whose units count in full or not at all, each with the summary of those that do."""
    found = {}
    for rate in rates:
        summary = covering.whole_units(rate)
        if summary:
            found[rate] = summary
    return found


def _raised(log_inv_alpha: Decimal, share: Decimal) -> Decimal:
    """The log(1/alpha) for a share of alpha. The margins cover its rounding."""
    return Decimal(float(log_inv_alpha) - math.log(share))


def _of_whole_units(
    stratified_summaries: Sequence[StratifiedSummary], log_inv_alpha: Decimal
) -> list[UpperBound]:
    """The bounds of samples of different sizes. Those with ties mostly have the same."""
    counts = {
        d: (d.plain.most, d.weight) for d in stratified_summaries if isinstance(d.plain, Binary)
    }
    found = dict(
        zip(
            counts,
            search.binomial_bounds(list(counts.values()), log_inv_alpha, MARGINS),
            strict=True,
        )
    )
    for size in {summary.weight for summary in stratified_summaries if summary not in counts}:
        alike = [
            summary
            for summary in stratified_summaries
            if summary.weight == size and summary not in counts
        ]
        summaries = [summary.strata[0].summary for summary in alike]
        found.update(
            zip(alike, search.cheap_bounds(summaries, size, log_inv_alpha, MARGINS), strict=True)
        )
    return [found[summary] for summary in stratified_summaries]


def _weighted(rate: RateSummary, share: Decimal) -> Decimal:
    """The rate at which misses are this share of the misses and hits, rounded up."""
    misses = rate.miss_weight * Fraction(share)
    hits = rate.hit_weight * (1 - Fraction(share))
    if rate.miss_weight == rate.hit_weight:
        return share
    return decimal(-(-misses * ONE // (misses + hits)))


def _whole(rate: RateSummary, upper_bound: UpperBound) -> UpperBound:
    """A rate's bound, from that on the mean of its whole units."""
    if upper_bound.bound == 1:
        return TRIVIAL
    return Share(_weighted(rate, upper_bound.bound), upper_bound.bound, upper_bound)


def _searched_shares(rates: Sequence[RateSummary], judge: Judge) -> list[UpperBound]:
    """Each rate's bound, from a search for the least share of misses that passes the test."""
    searches = [(_share_search(rate), rate) for rate in rates]
    while open_ := [(crossing, rate) for crossing, rate in searches if not crossing.is_done]:
        upper_bounds = judge([covering.filled(rate, crossing.bound) for crossing, rate in open_])
        for (crossing, rate), upper_bound in zip(open_, upper_bounds, strict=True):
            share = crossing.bound
            shortfall = float(Fraction(upper_bound.bound) - Fraction(share))
            crossing.report(shortfall, Share(_weighted(rate, share), share, upper_bound))
    return [crossing.best[1] if crossing.best else TRIVIAL for crossing, _ in searches]


def _share_search(rate: RateSummary) -> Crossing[UpperBound]:
    """The search for a rate's bound, which starts at its observed share of misses."""
    misses, hits = rate.counts()
    both = misses.most + hits.least
    if not hits.least:
        return Crossing(1, 0)
    return Crossing(float(misses.most / both), float(both / rate.weight))


def _gap_search(gap: GapSummary) -> Crossing[UpperBound]:
    """The search for a gap's bound, which starts at its observed value."""
    observed = gap.observed()
    (misses, hits) = gap.counts()
    if observed is None:
        return Crossing(1, 0)
    weighted = gap.miss_weight * misses.most + gap.hit_weight * hits.most
    scale = 2 * gap.miss_weight + gap.hit_weight  # half a contrast's, at the middle rate
    return Crossing(float(observed.most), float(weighted / gap.weight) / scale)


def _tried(
    trials: Sequence[tuple[GapSummary, Decimal, UpperBound, UpperBound]],
    stretches: int,
    judge: Judge,
) -> list[tuple[float, UpperBound]]:
    """The outcome of testing a bound on each of some gaps.

    For each gap, bound and two bounds on the second rate: by how much the worst stretch falls short
    of showing the bound, and the bound that they would all make.
    """
    summaries = [
        summary
        for gap, bound, upper, lower in trials
        for summary in covering.contrasts(
            gap, bound, covering.stretch_ends(upper, lower, stretches)
        )
    ]
    upper_bounds = iter(judge(summaries))
    outcomes = list[tuple[float, UpperBound]]()
    for _, bound, upper, lower in trials:
        own = tuple(islice(upper_bounds, stretches))
        shortfall = Fraction(max(each.bound for each in own)) - Fraction(covering.NEUTRAL)
        outcomes.append((float(shortfall), Stretches(bound, upper, lower, own)))
    return outcomes
