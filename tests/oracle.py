"""Which claims of a certificate fail to follow from its counts, by the textbook formulas.

It shares nothing with `riskproof.bounds`, and works in 60 digits.
"""

from fractions import Fraction
from functools import cache

import mpmath

mp = mpmath.mp.clone()
mp.dps = 60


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
def excludes(kind, total, n, alpha, p):
    """Whether a total this low has probability at most alpha < 1/2 at the mean p, or any above."""
    if p >= 1 or not n or p <= (q := total / n):
        return p >= 1
    if kind == "exact":
        return at_most(total, n, p) <= alpha
    if kind == "kl":
        divergence = (q and q * mp.log(q / p)) + (1 - q) * mp.log((1 - q) / (1 - p))
        return n * divergence >= -mp.log(alpha)
    return 2 * n * (p - q) ** 2 >= -mp.log(alpha)


@cache
def limit(kind, total, n, alpha):
    """The least p that is excluded, from below and to 9 digits of its distance from the mean."""
    low, high = total / n if n else mp.one, mp.one
    start = low
    while high - low > max(1e-9 * (high - start), 1e-40):
        middle = (low + high) / 2
        low, high = (low, middle) if excludes(kind, total, n, alpha, middle) else (middle, high)
    return low


def wealth(m, sums, u):
    """The least mean wealth that the sums of D, ..., D⁴ allow, by the series of log(1 - λ D)."""
    stakes = [real("0.9") * real("0.6") ** g for g in range(max(2 * int(mp.log(m, 2)) // 3 - 1, 1))]
    one, two, three, four = sums
    return mp.fsum(
        mp.exp(-s * one - s**2 * two / 2 - s**3 * three / 3 - s**4 * four / (4 * (1 - s)))
        / (1 - s * u) ** m
        for s in stakes
    ) / len(stakes)


class Oracle:
    def __init__(self, certificate):
        self.c = c = certificate
        self.kind, _, self.paired = c.method.partition("+")
        self.upper_only = c.robust.upper_only if c.robust else ()
        budget = real(c.delta) / (2 if self.paired else 1)
        self.alpha = budget / (2 * c.tried)
        pairs = (c.tried - 1) * (c.tried if c.tried > len(c.candidates) else 1)
        self.beta = budget / max(pairs, 1) / (2 if self.kind == "exact" else 1)

    def fewest(self, x):
        return real(0 if x.name in self.upper_only else x.fewest_errors)

    def below(self, total, risk):
        return excludes(self.kind, total, self.c.examples, self.alpha, risk)

    def above(self, x, risk):
        return self.below(self.c.examples - self.fewest(x), 1 - risk)

    def upper(self, x):
        return limit(self.kind, real(x.errors), self.c.examples, self.alpha)

    def beaten_and_close(self, x):
        """Whether the rows show that the winner beats `x`, and that it is within the excess."""
        winner, m, excess = self.c.winner, self.c.examples, real(self.c.excess_risk)
        if not self.paired or {x.name, winner.name} & set(self.upper_only):
            return False, False
        if x.moments:
            sums = [real(winner.errors) - self.fewest(x), *map(real, x.moments)]
            return tuple(wealth(m, sums, u) * self.beta >= 1 for u in (0, excess))
        if x.disagreements is None or any(self.fewest(y) != real(y.errors) for y in (x, winner)):
            return False, False
        n = x.disagreements
        b = (n + real(winner.errors) - real(x.errors)) / 2
        if b != int(b) or not 0 <= b <= n:
            return False, False
        # The gap is rate * (2 * share - 1), so this share is the least that would exceed the claim.
        share = (1 + excess / limit("exact", real(n), m, self.beta)) / 2
        return tuple(excludes("exact", b, n, self.beta, p) for p in (real("0.5"), share))

    def unsupported(self):
        c, winner = self.c, self.c.winner
        best = min(c.candidates, key=lambda x: x.errors)
        tolerated = Fraction(best.errors) + Fraction(c.eta) * c.examples
        if c.tried < len(c.candidates):
            yield "tried"
            return
        if winner != next(x for x in c.candidates if Fraction(x.errors) <= tolerated):
            yield "selected"
        for x in c.candidates:
            if not (self.below(real(x.errors), real(x.upper)) and self.above(x, real(x.lower))):
                yield f"interval of {x.name}"
        for x in c.candidates:
            beaten, close = (False, False) if x is winner else self.beaten_and_close(x)
            if beaten or self.above(x, self.upper(best)):
                continue
            if x.name not in c.contenders:
                yield f"contender {x.name}"
            rival = x is not winner or len(c.candidates) == 1 < c.tried
            if rival and not close and not self.above(x, self.upper(winner) - real(c.excess_risk)):
                yield f"excess over {x.name}"


def unsupported(certificate):
    """The first claim that does not follow, or None."""
    return next(Oracle(certificate).unsupported(), None)
