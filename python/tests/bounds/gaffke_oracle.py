"""Gaffke's p-value, by two routes that share nothing with riskproof's search."""

from fractions import Fraction

import numpy as np
from scipy import integrate, optimize


def p_value(entries):
    """The probability that the positive entries remove every negative one, by the recursion."""
    negatives = [-Fraction(y) for y in entries if y < 0]
    # chances[j] is for the positives so far against the first j negatives.
    chances = [Fraction(1)] + [Fraction(0)] * len(negatives)
    for a in (Fraction(y) for y in entries if y > 0):
        for j, b in enumerate(negatives, 1):
            chances[j] = (a * chances[j - 1] + b * chances[j]) / (a + b)
    return chances[-1]


def log_gaffke(values, counts, bound):
    """log T for a sample in [0, 1], as log P(Σ yᵢEᵢ ≥ 0), integrated through the saddle point."""
    y, c = np.append(values, 1.0) - bound, np.append(counts, 1.0)
    if not c[y < 0].any():
        return 0.0
    pole = 1 / y.max()
    saddle = optimize.brentq(
        lambda t: c @ (y / (1 - t * y)) - 1 / t, 1e-14 * pole, (1 - 1e-14) * pole, xtol=1e-300
    )
    tilted = y / (1 - saddle * y)
    spread = np.sqrt(c @ tilted**2 + saddle**-2)

    def integrand(w):
        z = w / spread * tilted
        exponent = c @ (1j * np.arctan(z) - np.log1p(z * z) / 2)
        return (np.exp(exponent) / (1 + 1j * w / spread / saddle)).real

    area = integrate.quad(integrand, 0, np.inf, limit=400, epsabs=1e-10, epsrel=1e-10)[0]
    return np.log(area / (np.pi * spread * saddle)) - c @ np.log1p(-saddle * y)


def margin(values, counts, alpha):
    """How far the exact limit lies above the mean, for `alpha` below 1/2."""
    mean = np.dot(values, counts) / np.sum(counts)

    def excess(log_margin):
        return log_gaffke(values, counts, mean + np.exp(log_margin)) - np.log(alpha)

    widest = np.log(1 - mean) - 1e-9
    return np.exp(optimize.brentq(excess, widest - np.log(10 * np.sum(counts)), widest, xtol=1e-7))
