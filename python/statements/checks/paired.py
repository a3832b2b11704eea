"""The paired bounds."""

from bisect import bisect_left
from fractions import Fraction

import numpy as np
from scipy.special import bdtr, bdtri

import riskproof
from statements.models import fractions, grid, problem, with_events
from statements.registry import checks, enumerated
from statements.simulation import TRIALS, generator, simulated
from statements.symbolic import at, identical, number, symbols
from statements.terms import subterms
from statements.values import REALS, Each, vector

K, delta, u, v, w = symbols("K delta u v w")
LEVELS = Each(fractions("1/2 9/10"))
REALISTIC = {"K": 10, "delta": "0.05"}
HALF_OF_DELTA = {"K": 1, "delta": "0.025"}
"""What a pair of candidates gets of the default δ. The intervals get the rest."""


def uses(theorem, name):
    return [term for term in subterms(theorem.term) if term[:2] == ["const", f"RiskProof.{name}"]]


def levels(theorem):
    """The levels of the upper limits on the rate of disagreement, and on the rival's share."""
    return [theorem.expression(limit[3]) for limit in uses(theorem, "IsUpperLimit")]


@checks("paired_excess")
def limits_spend_delta(theorem):
    """The two limits of each rival spend δ/K, and the sign test shares the second's level."""
    rate, share = levels(theorem)
    assert identical(K * (rate + share), delta)
    assert theorem.below("atMost") == share
    assert theorem.below("G") == 1 - delta


@checks("paired_excess")
def gap_is_a_difference(theorem):
    """The gap is the rate of disagreement times v - (1 - v), which vanishes at the sign test."""
    lead, gap = (claim.relation for claim in theorem.claims[-2:])
    [sign_test] = uses(theorem, "atMost")
    assert (lead.lhs, lead.rhs, gap.rhs) == (v - (1 - v), w, u * w)
    assert at(lead.lhs, v=theorem.expression(sign_test[-1])) == 0


@checks("paired_excess")
def paired_enumerated(theorem):
    """It holds whole, over every sample of a tied pair and of an unequal one."""
    for name, masses in ("tied", "1/4 1/4 1/2"), ("unequal", "1/8 5/8 1/4"):
        model = with_events(problem(masses, 7, "1 0 0", "0 1 0")) | {"K": 1, "delta": LEVELS}
        sides = theorem.holds(**model, best=0, reals=grid("0 1/3 2/3 1"))
        yield enumerated(f"m = 7, {name}", sides)


@checks("paired_excess")
def paired_simulated(theorem):
    """It holds in simulation."""
    size, trials = 2000, TRIALS // 10
    rate, share = (float(number(level, **REALISTIC)) for level in levels(theorem))
    worse, better = np.linspace(0.01, 0.03, 10), 0.01
    n = generator().binomial(size, worse + better, (trials, 10))
    b = generator(1).binomial(n, worse / (worse + better))
    excess = bdtri(n, size, rate) * np.maximum(2 * np.where(b < n, bdtri(b, n, share), 1) - 1, 0)
    failed = (bdtr(b, n, 0.5) <= share) | (excess < worse - better)
    allowed = 1 - number(theorem.below("G"), **REALISTIC)
    yield simulated("m = 2,000, 10 rivals", failed.any(axis=1), allowed)


@checks("paired_excess")
def package_within_paired(theorem):
    """`certify` on two similar candidates is as tight as this bound and its sign test at δ/2."""
    call, scale = theorem.library.call, 2**13
    rate, share = (number(level, **HALF_OF_DELTA) for level in levels(theorem))

    def limit(level, k, n):
        """The least upper limit, rounded up."""
        is_limit = call("IsUpperLimit", REALS, level, k, n)
        least = bisect_left(range(scale), True, key=lambda i: is_limit(Fraction(i, scale)))
        return Fraction(least, scale)

    rejections = []
    for b, c in (0, 0), (3, 5), (1, 9), (1, 10):
        rest = [1] * 20 + [0] * (40 - b - c)
        columns = {"first": [1] * b + [0] * c + rest, "second": [0] * b + [1] * c + rest}
        result = riskproof.certify(columns, losses=True)
        if call("atMost", REALS, b, b + c, Fraction(1, 2)) <= share:
            rejections.append("second" not in result.contenders)
        u, v = limit(rate, b + c, 60), limit(share, b, b + c)
        assert result.excess_risk <= u * max(2 * v - 1, 0)
    assert rejections == [True, True]


@checks("betting_excess")
def markov_spends_delta(theorem):
    """By Markov's inequality, the K gamblers reach the stated wealth with probability δ."""
    assert identical(K / theorem.below("wealth"), delta)
    assert theorem.below("G") == 1 - delta


@checks("betting_excess")
def betting_enumerated(theorem):
    """It holds whole, over every sample of a small problem."""
    model = problem("1/2 1/4 1/4", 7, "0 1 1/2", "1 0 0") | {"K": 1, "delta": LEVELS, "best": 0}
    stakes = vector(*fractions("1/2 1/4"))
    sides = theorem.holds(**model, G=2, stakes=stakes, reals=grid("-1 0 1/8 1/2 1"))
    yield enumerated("m = 7, 1 rival", sides)


@checks("betting_excess")
def betting_simulated(theorem):
    """It holds in simulation."""
    differences, masses = fractions("-1/2 0 1/4"), fractions("1/10 3/5 3/10")
    gap, stakes = np.dot(differences, masses), fractions("1/2 1/4 1/8 1/16")

    def growth(stake, difference):
        """The exported wealth after one example."""
        bet = vector(stake), vector(difference)
        return float(theorem.library.call("wealth", REALS, 1, 1, *bet, gap))

    counts = generator().multinomial(2000, np.array(masses, float), (TRIALS, 10))
    wealth = np.exp(counts @ np.log([[growth(s, d) for s in stakes] for d in differences]))
    rich = wealth.mean(axis=2) >= float(number(theorem.below("wealth"), **REALISTIC))
    allowed = 1 - number(theorem.below("G"), **REALISTIC)
    yield simulated("m = 2,000, 10 rivals", rich.any(axis=1), allowed)


@checks("betting_excess")
def package_within_betting(theorem):
    """`certify` on fractional losses gives a smaller gap than these bets do at δ/2."""
    call, size = theorem.library.call, 200
    first = [Fraction(i * 7 % 9, 16) for i in range(size)]
    second = [loss + Fraction(i % 3, 16) * (-1) ** i for i, loss in enumerate(first)]
    columns = {"first": [x + 0.25 for x in first], "second": [x + 0.25 for x in second]}
    result = riskproof.certify(columns, losses=True)
    sign = 1 if result.selected == "first" else -1
    differences = vector(*(sign * (a - b) for a, b in zip(first, second, strict=True)))
    wealth = call("wealth", REALS, size, 3, vector(*fractions("1/2 3/4 15/16")), differences)
    gap, enough = Fraction(result.excess_risk), number(theorem.below("wealth"), **HALF_OF_DELTA)
    assert wealth(gap) < enough <= wealth(gap * 3 / 2)
