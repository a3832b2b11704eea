"""The kernel's tests of a limit, restated in exact fractions and 100-digit logarithms."""

import math
from fractions import Fraction

import mpmath

from riskproof.bounds import tails
from riskproof.bounds.summaries import Binary, Bins, Moments, Ternary

mp = mpmath.mp.clone()
mp.dps = 100
HALF, TWO_PI = Fraction(1, 2), Fraction("6.283183")


def real(x):
    return mp.mpf(x.numerator) / x.denominator


def log(ratio, side):
    """As far down (side -1) or up (side 1) as the kernel's series may put it."""
    large = max(ratio, 1 / ratio)
    halvings = int(large).bit_length() - 1
    z = real(Fraction(large - 2**halvings) / (large + 2**halvings))
    return mp.log(real(ratio)) + side * (halvings * 1.04e-8 + 0.15 * z**15)


def divergence(k, n, p):
    if not (k <= n * p and 0 < p < 1):
        return -mp.inf
    heads = real(k) * log(n * p / k, 1) if k else 0
    return real(n - k) * log((n - k) / (n * (1 - p)), -1) - heads


def binomial(k, n, p, level, depth):
    if not n or (surprise := divergence(k, n, p)) == -mp.inf:
        return False
    fraction = 0
    for r in reversed(range(2 * depth)):
        fraction = (r + 1) * max(k - r, 0) * (1 - p) / (n * p - k + (r + 1) * (2 - p) + fraction)
    factor = TWO_PI * k * (n * p - k + fraction) ** 2 / (n * (n - k) * p**2)
    if factor >= 1:
        remainders = sum(Fraction(5 * j, 60 * j * j + 2) for j in (k, n - k)) - Fraction(1, 12 * n)
        surprise += max(log(factor, -1) / 2 + real(remainders), 0)
    return surprise >= level


def growth(bins, phi):
    """Less the cost."""
    total = 0
    for low, high, count, _, most in bins.bins:
        total += count * log(phi(low), -1)
        if low < high:
            raised = Fraction(max(most - count * low, 0), high - low)
            total += real(raised) * (log(phi(high), -1) - log(phi(low), 1))
    return total


def spread(j, a, b):
    i = math.floor(j * b / a)
    return max(1, TWO_PI * i * j / (i + j)) if i + j else 1


def exact_gaffke(summary, u):
    """T, by summing how many of the side with one value fall to the other side's two blocks."""
    ones, halves, zeros = summary.ones + 1, summary.halves, summary.zeros
    if u > HALF:
        steps, single, blocks = ones, 1 - u, [(halves, u - HALF), (zeros, u)]
    else:
        steps, single, blocks = zeros, u, [(halves, HALF - u), (ones, 1 - u)]
    with mp.workdps(900):  # one less a sum must leave digits at a level of 1,400
        (j, p), (k, q) = ((count, real(value / (value + single))) for count, value in blocks)
        total, previous, term = 0, 0, (1 - p) ** j * (1 - q) ** k
        for i in range(steps):
            total += term
            following = (j * p + k * q + i * (p + q)) * term - (j + k + i - 1) * p * q * previous
            previous, term = term, following / (i + 1)
        return total if u > HALF else 1 - total


def passes(limit, summary, m, level):
    limit.check("it")
    u, test, depth = Fraction(limit.bound), limit.__struct_config__.tag, tails.depth(level)
    most = summary.total(m).most
    if u == 1:
        return True
    if test == "hoeffding":
        return m * u > most and m * Fraction(level) <= 2 * (m * u - most) ** 2
    if test == "kl":
        return divergence(most, m, u) >= level
    if test == "binomial" and isinstance(summary, Binary):
        return binomial(most, m, u, level, depth)
    if test == "binomial":
        return u == HALF and binomial(summary.ones, m - summary.halves, u, level, depth)
    if test == "two_limits":
        rate, lead, differing = Fraction(limit.rate), 2 * u - 1, m - summary.halves
        level += mp.log(2)
        often = rate >= 1 or binomial(differing, m, rate, level, depth)
        ahead = rate <= lead or binomial(
            summary.ones, differing, (1 + lead / rate) / 2, level, depth
        )
        return lead >= 0 and often and ahead
    if test == "exact":
        return u != HALF and mp.log(exact_gaffke(summary, u)) <= -level
    s = Fraction(limit.stake)
    if isinstance(summary, Moments):
        cost = s * summary.sum + s**2 / 2 * summary.squares + s**3 / 3 * summary.cubes
        cost += s**4 / (4 * (1 - s)) * summary.fourths
        return u >= HALF and level + real(cost) <= -m * log(1 - s * (2 * u - 1), 1)
    if isinstance(summary, Ternary):
        counts = enumerate((summary.zeros, summary.halves, summary.ones))
        summary = Bins(2, tuple((x, x, n, x * n, x * n) for x, n in counts))

    def phi(x):
        return 1 - s + s * (1 - Fraction(x, summary.scale)) / (1 - u)

    if test == "bet":
        return growth(summary, phi) >= level
    n = 1 + sum(b[2] for b in summary.bins if b[0] >= limit.above)
    k = sum(b[2] for b in summary.bins if b[1] <= limit.below)
    if not (k and limit.below < u * summary.scale < limit.above <= summary.scale):
        return False
    a, b = 1 / phi(limit.above) - 1, 1 - 1 / phi(limit.below)
    factor = (a + b) ** 2 * min(spread(k - 1, a, b), spread(n - 1, b, a))
    return growth(summary, phi) + log(1 - s, -1) + log(factor, -1) / 2 >= level
