"""Which claims of a certificate fail to follow from its counts, by the textbook formulas.

It shares nothing with `riskproof.bounds`. A total is judged in 60 digits, and a histogram by the
exact test of the most spread sample that it allows, in doubles.
"""

from fractions import Fraction
from functools import cache

import mpmath
import numpy as np
from bounds import gaffke_oracle

mp = mpmath.mp.clone()
mp.dps = 60
BILLION = 10**9


def real(number):
    return mp.mpf(str(number))


def at_most(k, n, p):
    """P(Bin(n, p) <= k) for k / n < p < 1, by the incomplete beta's fraction (DLMF 8.17.22)."""
    a, b, x = n - k, k + 1, 1 - p
    front = mp.binomial(n, k) * x**a * p**b
    fraction, c, d, i = mp.one, mp.one, mp.zero, 0
    while abs(c * d - 1) > 1e-14:
        i += 1
        j = i // 2
        term = x * (-(a + j) * (a + b + j) if i % 2 else j * (b - j)) / ((a + i - 1) * (a + i))
        c, d = 1 + term / c, 1 / (1 + term * d)
        fraction *= c * d
    return front / fraction


@cache
def excludes(sample, n, alpha, p):
    """Whether such a sample has probability at most alpha < 1/2 at the mean p, or any above."""
    kind, numbers = sample
    if p >= 1 or p <= (q := mean(sample, n)):
        return p >= 1
    if kind == "coins":
        return at_most(numbers, n, p) <= alpha
    if kind == "values":
        return (
            gaffke_oracle.log_gaffke(*zip(*numbers, strict=True), float(p)) <= mp.log(alpha) + 1e-6
        )
    divergence = (q and q * mp.log(q / p)) + (1 - q) * mp.log((1 - q) / (1 - p))
    if n * divergence >= -mp.log(alpha):
        return True
    return kind == "moments" and log_wealth(n, numbers, 2 * p - 1) >= -mp.log(alpha) - 1e-6


def mean(sample, n):
    kind, numbers = sample
    if kind == "values":
        return mp.fsum(value * count for value, count in numbers) / n
    return (1 + numbers[0] / n) / 2 if kind == "moments" else numbers / n


@cache
def limit(sample, n, alpha):
    """The least p that is excluded, from below and to 7 digits of its distance from the mean."""
    low, high = (start := mean(sample, n)), mp.one
    if sample[0] == "values" and not excludes(sample, n, alpha, 1 - 1e-8):
        return max(start, real(1 - 1e-8))
    if sample[0] == "values":
        return start + gaffke_oracle.margin(*zip(*sample[1], strict=True), float(alpha)) * (
            1 - 1e-6
        )
    while high - low > max(1e-7 * (high - start), 1e-40):
        middle = (low + high) / 2
        low, high = (low, middle) if excludes(sample, n, alpha, middle) else (middle, high)
    return low


def log_wealth(m, sums, u):
    """What the best stake is sure to win, by the sums of D, ..., D⁴ and log(1 - λ D)'s series."""
    s, (one, two, three, four) = np.geomspace(1e-6, 1 - 1e-9, 100_000), map(float, sums)
    cost = s * one + s**2 * two / 2 + s**3 * three / 3 + s**4 * four / (4 * (1 - s))
    return (-cost - m * np.log1p(-s * float(u))).max()


def widened(histogram, bottom):
    """For each bin that is not empty: its ends, count, and least and greatest sum, from 0 to 1."""
    slack = histogram.slack
    known = []
    for low, high, n, total in histogram.bins:
        low, high = max(low - slack, bottom), min(high + slack, BILLION)
        least, most = max(total - n * slack, n * low), min(total + n * slack, n * high)
        known.append((low, high, n, least, most))
    for low, high, n, least, most in (*known, *histogram.unknown):
        if n:
            ends = (Fraction(end - bottom, BILLION - bottom) for end in (low, high))
            yield *ends, n, *(Fraction(end - n * bottom, BILLION - bottom) for end in (least, most))


def spread(bins):
    """The sample with the greatest sum, and all but one value of each bin at its ends."""
    values = []
    for low, high, n, _, most in bins:
        tops, rest = divmod(most - n * low, high - low) if low < high else (n, 0)
        values += [(high, tops), (low + rest, bool(rest)), (low, n - tops - bool(rest))]
    return "values", tuple((float(value), int(n)) for value, n in values if n)


def mirrored(bins):
    return [(1 - high, 1 - low, n, n - most, n - least) for low, high, n, least, most in bins]


class Oracle:
    def __init__(self, certificate):
        self.c = c = certificate
        self.m = c.examples
        kind, _, self.paired = c.method.partition("+")
        # Hoeffding's bound is weaker than Chernoff's, which a witness may name in its place.
        self.kind = "coins" if kind == "exact" else "total"
        self.upper_only = c.robust.upper_only if c.robust else ()
        budget = real(c.delta) / (2 if self.paired else 1)
        self.alpha = budget / (2 * c.tried)
        excluding = c.format > 1 and c.reading and c.reading.missing == "exclude"
        anchors = c.tried if c.tried > len(c.candidates) or excluding else 1
        self.beta = budget / max((c.tried - 1) * anchors, 1)

    def fewest(self, x):
        return Fraction(0 if x.name in self.upper_only else x.fewest_errors)

    def losses(self, x):
        if x.histogram:
            return spread(widened(x.histogram, 0))
        return self.kind, real(x.errors)

    def successes(self, x):
        if x.histogram:
            return spread(mirrored(widened(x.histogram, 0)))
        return self.kind, real(self.m - self.fewest(x))

    def difference(self, x):
        """The least and greatest sum of the winner's losses less those of `x`."""
        winner = self.c.winner
        return self.fewest(winner) - Fraction(x.errors), Fraction(winner.errors) - self.fewest(x)

    def versus(self, x):
        """The values (1 + D) / 2, where D is the winner's loss less that of `x`."""
        if not self.paired or {x.name, self.c.selected} & set(self.upper_only):
            return None
        if x.differences:
            return spread(widened(x.differences, -BILLION))
        lead, n = self.difference(x)[1], x.disagreements
        if x.moments:
            return "moments", (real(lead), *map(real, x.moments))
        if n is None:
            return None
        counts = (1.0, (n + lead) // 2), (0.5, self.m - n), (0.0, (n - lead) // 2)
        return "values", tuple((value, count) for value, count in counts if count)

    def fits(self, histogram, bottom, least, most):
        bins = list(widened(histogram, bottom))
        _, _, n, low, high = (sum(b[k] for b in bins) for k in range(5))
        return n == self.m and all(b[3] <= b[4] for b in bins) and least <= high and low <= most

    def possible(self, x):
        if x.histogram and not self.fits(x.histogram, 0, self.fewest(x), Fraction(x.errors)):
            return False
        if {x.name, self.c.selected} & set(self.upper_only):
            return True
        least, most = self.difference(x)
        if x.differences:
            return self.fits(x.differences, -BILLION, (self.m + least) / 2, (self.m + most) / 2)
        if (n := x.disagreements) is None:
            return True
        both = (Fraction(self.c.winner.errors + x.errors) - n) / 2
        cells = both, (n + most) / 2, (n - most) / 2, self.m - n - both
        return least == most and all(cell == int(cell) >= 0 for cell in cells)

    def above(self, successes, risk):
        return excludes(successes, self.m, self.alpha, 1 - risk)

    def upper(self, x):
        return limit(self.losses(x), self.m, self.alpha)

    def leads_by_at_most(self, x, lead):
        versus = None if x is self.c.winner else self.versus(x)
        return versus and excludes(versus, self.m, self.beta, (1 + lead) / 2)

    def outclassed(self, x):
        fewer = (y for y in self.c.candidates if y.fewest_errors < x.errors)
        return any(self.above(self.successes(x), self.upper(y)) for y in fewer)

    def unsupported(self):
        c, winner, excess = self.c, self.c.winner, real(self.c.excess_risk)
        tolerated = Fraction(min(x.errors for x in c.candidates)) + Fraction(c.eta) * self.m
        if c.tried < len(c.candidates):
            yield "tried"
        if winner != next(x for x in c.candidates if Fraction(x.errors) <= tolerated):
            yield "selected"
        yield from (f"summaries of {x.name}" for x in c.candidates if not self.possible(x))
        for x in c.candidates:
            below = excludes(self.losses(x), self.m, self.alpha, real(x.upper))
            if not (below and self.above(self.successes(x), real(x.lower))):
                yield f"interval of {x.name}"
        for x in c.candidates:
            listed = x.name in c.contenders
            if self.leads_by_at_most(x, excess if listed else mp.zero) or (listed and x is winner):
                continue
            close = listed and self.above(self.successes(x), self.upper(winner) - excess)
            if not (close or self.outclassed(x)):
                yield f"excess over {x.name}" if listed else f"contender {x.name}"
        if len(c.candidates) == 1 < c.tried:
            kind = "total" if winner.histogram else self.kind
            if not self.above(
                (kind, real(self.m - self.fewest(winner))), self.upper(winner) - excess
            ):
                yield "excess over the unlisted"


def unsupported(certificate):
    """The first claim that does not follow, or None."""
    return next(Oracle(certificate).unsupported(), None)
