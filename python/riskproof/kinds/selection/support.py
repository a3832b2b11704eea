"""The strongest claims that some counts support, before they are rounded for print.

Every bound here is a whole number of units of `10**-PLACES`. The proved checker in
`Formal/Certificate/Checker.lean` has the last word.
"""

import math
from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction

import numpy as np

from riskproof.bounds import betting, tails
from riskproof.kinds.selection.evidence import Exact, Plan, discordant, exact
from riskproof.kinds.selection.record import Candidate

PLACES = 28
ONE = 10**PLACES
LEVEL_PLACES = 40
MARGIN = 2.5e-7
"""Relative to the level. It covers Python's rounding and the kernel's, which are under 1e-7."""


def decimal(digits: int, places: int) -> Decimal:
    """`digits / 10**places`, whatever the caller's decimal context."""
    return Decimal(f"{digits}e-{places}")


def level(shares: int, delta: Decimal) -> Decimal:
    """An upper bound on log(shares / δ), by enough for the kernel's lower bound on exp."""
    precise = Context(prec=60)
    logarithm = Fraction(precise.ln(precise.divide(shares, delta)))
    return decimal(math.ceil(logarithm * 10**LEVEL_PLACES) + 1, LEVEL_PLACES)


class Support:
    """Intervals, contenders and the excess risk of `candidates[selected]`.

    A certificate is written with two margins, and checked against a `Support` with one, so that it
    passes on a machine whose floating point rounds differently.
    """

    def __init__(
        self, plan: Plan, candidates: Sequence[Candidate], selected: int, margins: int
    ) -> None:
        self.plan, self._margins = plan, margins
        self.level = level(plan.interval_shares, plan.delta)
        self.pair_level = level(plan.pair_shares, plan.delta) if plan.paired else self.level
        self.depth = tails.depth(float(min(self.level, self.pair_level)))

        errors = [exact(c.errors) for c in candidates]
        successes = [plan.examples - exact(c.fewest_errors) for c in candidates]
        limits = self._upper_limits([*errors, *successes])
        self.upper = limits[: len(errors)]
        self.lower = [ONE - limit for limit in limits[len(errors) :]]
        self.best_upper = self.upper[errors.index(min(errors))]

        gaps = {
            position: max(self.upper[selected] - lower, 0)
            for position, lower in enumerate(self.lower)
            if lower <= self.best_upper
        }
        if selected in gaps and (plan.complete or len(candidates) > 1):
            gaps[selected] = 0
        self.rates: dict[int, int] = {}
        """For the paired contenders, limits on how often they differ from the selected one."""
        if plan.paired:
            rivals = {position: candidates[position] for position in gaps if position != selected}
            compare = self._compare_counts if plan.intervals == "exact" else self._compare_moments
            for position, gap in compare(candidates[selected], rivals).items():
                if gap is None:
                    del gaps[position]
                else:
                    gaps[position] = min(gaps[position], gap)
        self.gaps = gaps
        """For each contender, by how much it could beat the selected candidate."""
        self.excess_risk = max(gaps.values(), default=0)

    def _with_margin(self, level: Decimal) -> float:
        return float(level) + self._margins * MARGIN * (1 + float(level))

    def radius(self) -> int:
        """Just above Hoeffding's sqrt(log(2K/δ) / (2m))."""
        square = math.ceil(Fraction(self.level) * ONE**2 / (2 * self.plan.examples))
        return math.isqrt(square) + 4 * self._margins

    def _upper_limits(self, totals: list[Exact]) -> list[int]:
        m, distinct = self.plan.examples, list(set(totals))
        if self.plan.intervals == "hoeffding":
            radius = self.radius()
            limits = [min(-(-total * ONE // m) + radius, ONE) for total in distinct]
        else:
            steps = self.depth if self.plan.intervals == "exact" else None
            limits = self._limits([(total, m - total) for total in distinct], self.level, steps)
        return list(map(dict(zip(distinct, limits, strict=True)).__getitem__, totals))

    def _limits(
        self, tosses: Sequence[tuple[Exact, Exact]], level: Decimal, steps: int | None
    ) -> list[int]:
        heads, others = np.array(tosses, dtype=float).reshape(-1, 2).T
        odds = tails.upper_limits(heads, others, self._with_margin(level), steps)
        nearer_end = map(int, (tails.probability(-np.abs(odds)) * float(ONE)).tolist())
        return [
            ONE - distance if high else distance + 1
            for distance, high in zip(nearer_end, (odds > 0).tolist(), strict=True)
        ]

    def _compare_counts(
        self, selected: Candidate, rivals: dict[int, Candidate]
    ) -> dict[int, int | None]:
        """Each rival's greatest possible lead, or None if the sign test rules it out."""
        pairs = {p: pair for p, rival in rivals.items() if (pair := discordant(selected, rival))}
        differing = [(sum(pair), self.plan.examples - sum(pair)) for pair in pairs.values()]
        limits = self._limits([*differing, *pairs.values()], self.pair_level, self.depth)
        leads: dict[int, int | None] = {}
        for position, rate, share in zip(pairs, limits, limits[len(pairs) :], strict=False):
            self.rates[position] = rate
            leads[position] = None if 2 * share < ONE else rate * (2 * share - ONE) // ONE + 1
        return leads

    def _compare_moments(
        self, selected: Candidate, rivals: dict[int, Candidate]
    ) -> dict[int, int | None]:
        """The same for fractional losses."""
        sums = {
            position: [exact(selected.errors) - exact(rival.fewest_errors), *rival.moments]
            for position, rival in rivals.items()
            if rival.moments
        }
        limits = betting.upper_limits(
            np.array(list(sums.values()), dtype=float).reshape(-1, 4),
            self.plan.examples,
            self._with_margin(self.pair_level),
        )
        return {
            position: math.ceil(Fraction(limit) * ONE) or None
            for position, limit in zip(sums, limits.tolist(), strict=True)
        }
