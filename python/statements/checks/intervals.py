"""The `kl` and exact intervals, and how they nest."""

import itertools
from fractions import Fraction

import numpy as np
import sympy
from scipy.special import bdtr, bdtrc

import riskproof
from statements.models import fractions, grid, problem, with_events
from statements.registry import checks, enumerated
from statements.simulation import error_counts, over_trials, simulated
from statements.symbolic import at, identical, number, symbols
from statements.values import REALS, Each, Points

m, K, delta, alpha = symbols("m K delta alpha")
KL = ("kl_intervals", "kl_intervals_of_countablyAdditive")
LEVELS = Each(fractions("1/50 1/5 1/2 9/10"))
TENTHS = Points(Fraction(n, 10) for n in range(11))
RISKS = np.linspace(0.02, 0.5, 20)
REALISTIC = {"m": 2000, "K": 20, "delta": Fraction(1, 20)}


@checks(*KL)
def tails_spend_delta(theorem):
    """At the edge of the interval, 2K of Chernoff's tails add up to δ."""
    claim = theorem.about("kl")
    q, p = symbols("empiricalRisk risk")
    chernoff = at(theorem.library["chernoff"].above("Pr"), q=q, expect=p)
    assert identical(chernoff.exp, -claim.lhs)
    assert identical(2 * K * sympy.exp(-claim.rhs), delta)
    assert theorem.below("Pr") == 1 - delta


@checks(*KL)
def kl_enumerated(theorem):
    """It holds whole, over every sample of a small problem with risks of 0 and 1 in it."""
    rest = {"gamma": Fraction(1, 100)} if "hgamma" in theorem.conditions else {"additive": True}
    for losses in ("0 1 1/2", "1 0 0"), ("0 1 1", "0 0 0", "1 1 1"):
        model = problem("1/2 1/4 1/4", 8, *losses) | {"K": len(losses), "delta": LEVELS}
        yield enumerated(f"m = 8, K = {len(losses)}", theorem.holds(**model, **rest))


@checks("kl_intervals")
def kl_simulated(theorem):
    """It holds in simulation."""
    rates = error_counts(2000, RISKS) / 2000
    inside = over_trials(at(theorem.about("kl"), **REALISTIC), empiricalRisk=rates, risk=RISKS)
    allowed = 1 - number(theorem.below("G"), **REALISTIC)
    yield simulated("m = 2,000, K = 20", ~inside.all(axis=1), allowed)


@checks("exact_intervals")
def levels_spend_delta(theorem):
    """The levels of the 2K tails add up to δ."""
    assert identical(K * (theorem.below("atMost") + theorem.below("atLeast")), delta)
    assert theorem.below("G") == 1 - delta


@checks("exact_intervals")
def exact_enumerated(theorem):
    """It holds whole, over every sample of a small problem."""
    model = with_events(problem("1/2 1/3 1/6", 10, "1 0 0", "0 1 0"))
    yield enumerated("m = 10, K = 2", theorem.holds(**model, K=2, delta=LEVELS))


@checks("exact_intervals")
def exact_simulated(theorem):
    """It holds in simulation."""
    k, counts = error_counts(2000, RISKS), np.arange(2001)[:, None]
    low, high = (float(number(theorem.below(tail), **REALISTIC)) for tail in ("atMost", "atLeast"))
    inside = (low < bdtr(counts, 2000, RISKS)) & (high < bdtrc(counts - 1, 2000, RISKS))
    allowed = 1 - number(theorem.below("G"), **REALISTIC)
    yield simulated("m = 2,000, K = 20", ~inside[k, range(20)].all(axis=1), allowed)


@checks("exact_upper_limit", "exact_within_kl")
def every_count(theorem):
    """It holds whole for every count of up to four examples."""
    theorem.holds(reals=TENTHS, alpha=Each(fractions("1/100 1/4")))


@checks("exact_within_kl")
def same_level(theorem):
    """At the exact intervals' level, its `kl` interval is that of `kl_intervals`."""
    level = theorem.library["exact_intervals"].below("atMost")
    intervals = theorem.library["kl_intervals"].about("kl")
    q, p, k = symbols("empiricalRisk p k")
    assert identical(at(theorem.above("kl"), alpha=level), intervals.rhs)
    assert theorem.about("kl").lhs == at(intervals.lhs, risk=p).xreplace({q: k / m})


@checks("kl_within_hoeffding")
def same_intervals(theorem):
    """It links the stated `kl` interval to the stated radius, and holds whole on a grid."""
    p, q = symbols("p q")
    near, intervals = theorem.conditions["near"], theorem.library["kl_intervals"].about("kl")
    assert near.args == at(intervals, empiricalRisk=q, risk=p).args
    assert theorem.above("abs") == at(theorem.library["finite_class_erm"].above("abs"), length=K)
    theorem.holds(reals=TENTHS, m=Each([5, 20]), K=Each([1, 3]), delta=LEVELS)


@checks("excess_of_intervals")
def every_interval(theorem):
    """It holds whole for all risks and intervals on a grid, and is attained."""
    sides = theorem.holds(iota=Points(range(2)), H=Each([[0], [0, 1]]), reals=grid("0 1/2 1"), g=0)
    assert any(0 < excess == bound for excess, bound in sides)


@checks("gap_of_nested_intervals")
def nested_gap_is_attained(theorem):
    """It holds whole for all scores and intervals on a grid, and is attained."""
    half = Each(fractions("1/2"))
    sides = theorem.holds(
        iota=Points(range(2)), H=[0, 1], reals=grid("0 1/2 1"), a=half, eta=0, h=1
    )
    assert max(sides) == (1, 1)


def package_ends(method, sizes):
    """Each end of `bound`'s intervals, and a point a thousandth of the width inside it."""
    levels = (1, "0.5"), (100, "0.05"), (2**100, "1e-30")
    for size, (tried, level), share in itertools.product(sizes, levels, fractions("0 1/10 1")):
        k = int(share * size)
        found = riskproof.bound(examples=size, errors=k, tried=tried, delta=level, method=method)
        lower, upper = Fraction(found.winner.lower), Fraction(found.winner.upper)
        assert lower <= Fraction(k, size) <= upper
        step = (upper - lower) / 1000
        setting = {"m": size, "K": tried, "delta": level}
        yield setting, k, "atLeast", lower, lower + step
        yield setting, k, "atMost", upper, upper - step


@checks("exact_intervals")
def package_encloses_exact(theorem):
    """`bound` with `exact` encloses the interval, to a thousandth of its width."""
    for setting, k, tail, end, inner in package_ends("exact", (1, 40)):
        level = number(theorem.below(tail), **setting)
        chance = theorem.library.call(tail, REALS, k, setting["m"])
        assert end in (0, 1) or chance(end) <= level
        assert level < chance(inner)


@checks("kl_intervals")
def package_encloses_kl(theorem):
    """`bound` with `kl` encloses the interval, to a thousandth of its width."""
    for setting, k, _, end, inner in package_ends("kl", (1, 2000, 10**9)):
        size, limit = setting["m"], number(theorem.above("kl"), **setting)
        divergence = theorem.library.call("kl", REALS, Fraction(k, size))
        assert end in (0, 1) or limit <= size * divergence(end)
        assert size * divergence(inner) < limit
