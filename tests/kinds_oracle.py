"""Which claims fail to follow from the counts, for every kind under every sampling.

It shares nothing with `riskproof.bounds` or `riskproof.samplings`. Each statistic is judged by
the most spread sample that its histograms allow: by Gaffke's test, or by the wealth of each stake.
"""

import math
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
from scipy import optimize

from .oracle import BILLION, limit, mirrored, real, spread, widened

TOLERANCE = 1e-7


def cut(number, digits):
    """Rounded down to so many significant digits."""
    unit = Fraction(10) ** (math.floor(math.log10(number) + 1e-12) + 1 - digits)
    return number // unit * unit


SIZES = [cut(Fraction(9, 10) * Fraction(3, 5) ** power, 2) for power in range(42)]


def stakes_for(units):
    sizes = [size for size in SIZES if size * units >= 2] or SIZES[:1]
    main = min(max(2 * int(math.log2(units)) // 3 - 1, 2), len(sizes))
    rare = len(sizes) - main
    shares = [0.15 / rare if k >= main else (0.85 if rare else 1) / main for k in range(len(sizes))]
    return tuple(zip(map(float, sizes), shares, strict=True))


def stakes_at_any_time(share):
    return tuple((float(s), 2 * share / (k + 2) / (k + 3)) for k, s in enumerate(SIZES))


ANY_STAKE = tuple((1 / (1 + math.exp(odds / 50)), 1) for odds in range(-700, 500))
"""The test of a ratio may pick its stake after looking, so each has the whole share."""


@cache
def staked_limit(units, stakes, alpha):
    """`units` has each value, how many units have it, and their weight over the heaviest's."""
    values, counts, weights = np.array(units).T
    sizes, shares = np.array(stakes).T

    def surplus(u):
        wealth = np.log1p(np.outer(sizes, weights * (u - values) / (1 - u))) @ counts
        return (wealth + np.log(shares * alpha)).max()

    return optimize.brentq(surplus, 0, 1 - 1e-12) if surplus(1 - 1e-12) > 0 else 1.0


def atoms(*counts):
    """The bins of values that are 0, 1/2 and 1, on the scale of `widened`."""
    values = map(Fraction, (0, 0.5, 1))
    return [(v, v, n, v * n, v * n) for v, n in zip(values, counts, strict=True) if n]


def layers_of(histograms, bottom):
    each = histograms if isinstance(histograms, tuple) else (histograms,)
    return [list(widened(histogram, bottom)) for histogram in each]


def flipped(layers):
    return list(map(mirrored, layers))


class Impossible(Exception):
    """No sample has these counts."""


class Oracle:
    def __init__(self, certificate):
        self.c, self.delta = certificate, float(certificate.delta)
        self.sizes = [layer.examples for layer in certificate.layers] or [
            certificate.clusters or certificate.examples
        ]

    def upper(self, layers, alpha):
        """The least upper limit on the mean of a statistic."""
        c, counted = self.c, [sum(b[2] for b in bins) for bins in layers]
        prefix = c.sampling == "anytime" and 0 < counted[0] <= c.examples
        if not (prefix or counted == self.sizes) or any(b[3] > b[4] for x in layers for b in x):
            raise Impossible
        samples = [spread(bins)[1] for bins in layers]
        if c.sampling in ("independent", "cluster-means"):
            return gaffke_limit(samples[0], alpha)
        if c.sampling in ("anytime", "cluster-means+anytime"):
            units = tuple((value, n, 1) for value, n in samples[0])
            staked = staked_limit(units, stakes_at_any_time(0.7 if c.pool else 1), alpha)
            return min(staked, gaffke_limit(samples[0], 0.3 * alpha) if counted == [c.pool] else 1)
        if c.sampling == "groups":
            each = zip(samples, self.sizes, strict=True)
            units = ((v, n, min(self.sizes) / size) for some, size in each for v, n in some)
            return staked_limit(tuple(units), stakes_for(c.examples), alpha)
        caps = [int(layer.name) for layer in c.layers]
        if c.cluster_size:
            each = zip(samples, caps, strict=True)
            units = tuple((v, n / cap, cap / c.cluster_size) for some, cap in each for v, n in some)
            stakes = ANY_STAKE if c.sampling == "capped-clusters" else stakes_at_any_time(1)
            return staked_limit(units, stakes, alpha)
        if caps == [c.examples / c.clusters]:
            if any(b[2] % caps[0] for b in layers[0]):
                raise Impossible
            whole = [(*b[:2], *(Fraction(n, caps[0]) for n in b[2:])) for b in layers[0]]
            return gaffke_limit(spread(whole)[1], alpha)
        each = zip(samples, caps, strict=True)
        units = ((v, n / cap, cap / max(caps)) for some, cap in each for v, n in some)
        return staked_limit(tuple(units), stakes_for(c.clusters), alpha)

    def losses(self, x):
        if x.histogram:
            return layers_of(x.histogram, 0)
        return [
            [(0, 1, x.examples or self.c.examples, Fraction(x.fewest_errors), Fraction(x.errors))]
        ]

    def interval(self, x, alpha):
        own = self.losses(x)
        return 1 - self.upper(flipped(own), alpha), self.upper(own, alpha)

    def comparison(self):
        c = self.c
        if c.tried <= len(c.candidates):
            yield "tried"
        alpha = self.delta / (2 * (c.tried - 1))
        for x in c.candidates:
            gain = layers_of(x.differences, -BILLION)
            ends = 1 - 2 * self.upper(flipped(gain), alpha), 2 * self.upper(gain, alpha) - 1
            if not holds(x.gain_lower, x.gain_upper, ends):
                yield f"gain of {x.name}"

    def ordered_pairs(self):
        c = self.c
        if c.method == "exact":
            ends = {x.name: self.interval(x, self.delta / (2 * c.tried)) for x in c.candidates}
            return {(a, b) for a in ends for b in ends if ends[a][1] < ends[b][0]}
        wins = {(x.name, win.rival): win.differences for x in c.candidates for win in x.wins}
        ordered = set()
        while new := {
            pair
            for pair in wins.keys() - ordered
            if self.upper(
                layers_of(wins[pair], -BILLION),
                self.delta / (c.tried * (c.tried - 1) - len(ordered)),
            )
            <= 0.5
        }:
            ordered |= new
        return ordered

    def ranking(self):
        listed = len(self.c.candidates)
        if self.c.tried < listed:
            yield "tried"
        pairs = self.ordered_pairs()
        wins, defeats = (Counter(pair[side] for pair in pairs) for side in (0, 1))
        for x in self.c.candidates:
            if x.best_rank > 1 + defeats[x.name] or x.worst_rank < listed - wins[x.name]:
                yield f"rank of {x.name}"

    def lead(self, x, alpha):
        """The most by which the selected candidate's risk can exceed that of `x`."""
        if x.differences:
            return 2 * self.upper(layers_of(x.differences, -BILLION), alpha) - 1
        if (n := x.disagreements) is None:
            return 1
        ones = (n + self.c.winner.errors - x.errors) // 2
        if not 0 <= ones <= n:
            raise Impossible
        return 2 * self.upper([atoms(n - ones, self.c.examples - n, ones)], alpha) - 1

    def observed(self, x):
        each = zip(self.losses(x), self.sizes, strict=True)
        if self.c.sampling in ("groups", "cluster-means", "cluster-means+anytime"):
            return sum(Fraction(sum(b[4] for b in bins), n) for bins, n in each) / len(self.sizes)
        return Fraction(x.errors) / self.c.examples

    def selection(self):
        c, winner = self.c, self.c.winner
        if c.tried < len(c.candidates):
            yield "tried"
        tolerated = min(map(self.observed, c.candidates)) + Fraction(c.eta)
        even = all(x.examples in (None, c.examples) for x in c.candidates)  # or any may be chosen
        if even and winner != next(x for x in c.candidates if self.observed(x) <= tolerated):
            yield "selected"
        budget = self.delta * (0.8 if c.groups else 1) / (2 if c.paired else 1)
        ends = {x.name: self.interval(x, budget / (2 * c.tried)) for x in c.candidates}
        complete = c.tried == len(c.candidates) and not (
            c.reading and c.reading.missing == "exclude"
        )
        pairs = (c.tried - 1) * (1 if complete else c.tried)
        for x in c.candidates:
            if not holds(x.lower, x.upper, ends[x.name]):
                yield f"interval of {x.name}"
            if ends[x.name][0] > min(upper for _, upper in ends.values()):
                continue
            lead = self.lead(x, budget / pairs) if c.paired and x is not winner else 1
            if lead > 0 and x.name not in c.contenders:
                yield f"contender {x.name}"
            lead = min(lead, ends[winner.name][1] - ends[x.name][0])
            if x is not winner and lead > float(c.excess_risk) + TOLERANCE:
                yield f"excess over {x.name}"
        for group, bins in zip(c.groups, self.losses(winner), strict=False):
            alpha = 0.2 * self.delta / (2 * c.tried * len(c.groups))
            success, risk = (gaffke_limit(spread(b)[1], alpha) for b in (mirrored(bins), bins))
            if not holds(group.lower, group.upper, (1 - success, risk)):
                yield f"interval in {group.name}"


def gaffke_limit(values, alpha):
    return float(limit(("values", values), sum(n for _, n in values), real(alpha)))


def holds(lower, upper, ends):
    return float(lower) <= ends[0] + TOLERANCE and ends[1] - TOLERANCE <= float(upper)


def unsupported(certificate):
    """The first claim that does not follow, or None."""
    try:
        return next(getattr(Oracle(certificate), certificate.kind)(), None)
    except Impossible:
        return "counts"
