"""The finite-class ERM theorem, in each of its forms."""

import itertools
from fractions import Fraction

import numpy as np
import sympy

import riskproof
from statements.models import (
    coordinates,
    fractions,
    grid,
    independent,
    law,
    problem,
    sample,
    support,
)
from statements.registry import checks, enumerated
from statements.simulation import error_counts, simulated
from statements.symbolic import at, identical, number, symbols
from statements.values import Each, Points, vector

m, length, delta, eta, lo, hi = symbols("m length delta eta lo hi")
UNIT_RANGE = ("finite_class_erm", "finite_class_erm_multiclass", "robust_erm")
SMALL = {"delta": Each(fractions("1/2 9/10")), "reals": grid("0 1/10")}


def radius(theorem):
    """The radius that `finite_class_erm` states."""
    return theorem.library["finite_class_erm"].above("abs")


@checks(*UNIT_RANGE)
def radius_spends_delta(theorem):
    """At the radius a, the uniform deviation bound 2|H|·exp(-2ma²) is exactly δ."""
    failure = at(theorem.library["uniform_deviation"].above("Pr"), t=theorem.above("abs"))
    assert identical(failure, delta)
    assert identical(theorem.below("G"), 1 - failure)


@checks("finite_class_erm")
def spellings_agree(theorem):
    """The radius, the definition `radius` and √(log(2|H|/δ)/(2m)) agree."""
    a = theorem.above("abs")
    assert identical(a, theorem.library.formula("radius", "m", "length", "delta"))
    assert identical(a**2, sympy.log(2 * length / delta) / (2 * m))


@checks("finite_class_erm")
def radius_is_monotone(theorem):
    """The radius is positive, falls with m and δ, and grows with |H|."""
    assert theorem.range("delta") == sympy.Interval.open(0, 1)
    assert theorem.range("m") == sympy.Interval.open(0, sympy.oo)
    u, v = sympy.symbols("u v", positive=True)
    w = sympy.Symbol("w", nonnegative=True)

    def is_positive(expression):
        everywhere = at(expression, m=u, delta=sympy.exp(-v), length=sympy.exp(w))
        return sympy.expand_log(everywhere).is_positive

    a = theorem.above("abs")
    assert all(map(is_positive, [a, -a.diff(m), -a.diff(delta), a.diff(length)]))


@checks(*UNIT_RANGE, "finite_class_erm_bounded_loss")
def excess_is_twice_the_radius(theorem):
    """The excess bound is 2a + η."""
    assert identical(theorem.above("minOver"), 2 * theorem.above("abs") + eta)


@checks("finite_class_exact_erm")
def no_tolerance(theorem):
    """It is the general bound at η = 0."""
    general = theorem.library["finite_class_erm"]
    assert identical(theorem.above("minOver"), at(general.above("minOver"), eta=0))
    assert theorem.below("G") == general.below("G")


@checks("finite_class_erm_bounded_loss")
def radius_scales(theorem):
    """The radius scales with the range of the loss."""
    assert identical(theorem.above("abs"), (hi - lo) * radius(theorem))
    assert theorem.below("G") == 1 - delta


def classification(labels, size):
    """Two equally good rules, on examples whose label is noise."""
    P = law("1/2 1/4 1/4", [(0, labels[0]), (0, labels[1]), (1, labels[-1])])
    H = [vector(labels[0], labels[0]), vector(labels[1], labels[-1])]
    return sample(P, size) | {"X": Points([0, 1]), "H": H} | SMALL


@checks("finite_class_erm")
def binary_enumerated(theorem):
    """It holds whole, over every sample of a small problem."""
    yield enumerated("m = 12, K = 2", theorem.holds(**classification([False, True], 12)))


@checks("finite_class_erm")
def sample_is_iid(theorem):
    """On a product space `IID` holds as stated, and merging reordered samples changes nothing."""
    merged = classification([False, True], 2) | {"H": [vector(False, False)]}
    Pr = independent(merged["P"], merged["P"])
    ordered = merged | {"Pr": Pr, "Omega": support(Pr), "S": coordinates}
    del ordered["iid"]
    sides = theorem.holds(**ordered)
    assert sides == theorem.holds(**merged)
    yield enumerated("m = 2, K = 1", sides)


@checks("finite_class_exact_erm")
def exact_erm_holds(theorem):
    """It holds whole, over every sample of a small problem."""
    P = law("9/10 1/10", [(0, True), (0, False)])
    H = [vector(False), vector(True)]
    sides = theorem.holds(**sample(P, 8), X=Points([0]), H=H, **SMALL)
    yield enumerated("m = 8, K = 2", sides)


@checks("finite_class_erm_multiclass")
def multiclass_enumerated(theorem):
    """It holds whole, over every sample of a small problem."""
    yield enumerated("m = 8, K = 2", theorem.holds(**classification([0, 1, 2], 8), n=3))


@checks("finite_class_erm_bounded_loss")
def bounded_enumerated(theorem):
    """It holds whole, over every sample of a small problem."""
    model = problem("1/2 1/4 1/4", 8, "-1 3 3", "3 -1 1/2")
    yield enumerated("m = 8, K = 2", theorem.holds(**model, lo=-1, hi=3, **SMALL))


@checks("finite_class_erm")
def erm_simulated(theorem):
    """Both claims hold in simulation, for tied candidates and for one that is just too good."""
    setting = {"m": 2000, "length": 20, "delta": "0.05", "eta": 0}
    a, gap = (float(number(theorem.above(name), **setting)) for name in ("abs", "minOver"))
    allowed = 1 - number(theorem.below("G"), **setting)
    for name, best in ("tied", 0.5), ("one best", 0.5 - 1.001 * gap):
        risks = np.array([0.5] * 19 + [best])
        rates = error_counts(2000, risks) / 2000
        failed = (abs(rates - risks) > a).any(axis=1) | (risks[rates.argmin(axis=1)] - best > gap)
        yield simulated(f"m = 2,000, K = 20, {name}", failed, allowed)


SETTINGS = [(1, 1, "0.5"), (2000, 2, "0.05"), (50_000, 1500, "0.01"), (10**9, 2**1000, "1e-300")]
"""Examples, candidates and δ, up to the package's limits."""


@checks("finite_class_erm")
def package_encloses_radius(theorem):
    """`bound` with `hoeffding` encloses the radius and the excess bound, and is close to them."""
    for (examples, tried, level), share in itertools.product(SETTINGS, fractions("0 1/3 1")):
        errors = int(share * examples)
        result = riskproof.bound(
            examples=examples, errors=errors, tried=tried, delta=level, method="hoeffding"
        )
        setting = {"m": examples, "length": tried, "delta": level, "eta": 0}
        a, rate = number(theorem.above("abs"), **setting), Fraction(errors, examples)
        close = min(a, 1) / 1000
        assert 0 <= max(rate - a, 0) - Fraction(result.winner.lower) <= close
        assert 0 <= Fraction(result.winner.upper) - min(rate + a, 1) <= close
        if tried > 1:
            excess = min(number(theorem.above("minOver"), **setting), 1)
            assert 0 <= Fraction(result.excess_risk) - excess <= 2 * close


@checks("worked_instance", "worked_robust_erm")
def instance_follows(theorem):
    """Its confidence follows from the general bound, whose excess is below the rules' gap."""
    general, call = theorem.library["finite_class_erm"], theorem.library.call
    [law_, rules] = call("Example.law"), call("Example.rules")
    risks = [call("trueError", None, None, None, law_, rule) for rule in rules]
    assert risks == fractions("3/4 1/4")
    setting = {"m": 1000, "length": 2, "delta": 1 - theorem.below("G"), "eta": 0}
    assert setting["delta"] == sympy.Rational(1, 20)
    assert number(general.above("minOver"), **setting) < risks[0] - risks[1]


@checks("worked_instance")
def radius_is_small(theorem):
    """Its radius is the general one, and below the stated bound."""
    stated = theorem.claims[0].relation
    assert identical(stated.lhs, at(radius(theorem), m=1000, delta="1/20"))
    assert at(stated.lhs, length=2) <= stated.rhs < sympy.Rational(1, 4)
