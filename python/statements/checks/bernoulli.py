"""Learning in the Bernoulli model: one example with a threshold, and many without."""

import itertools
import math
from bisect import bisect_left
from fractions import Fraction

import numpy as np
import sympy

import riskproof
from statements.models import fractions, grid
from statements.registry import Slack, checks, enumerated
from statements.simulation import TRIALS, generator, simulated
from statements.symbolic import at, identical, number, symbols
from statements.values import vector

d, n, tau, beta, gamma, epsilon = symbols("d n tau beta gamma epsilon")
PLANE = {"d": 2, "theta": vector(True, False), "reals": grid("-1 -1/2 0 1/2 1")}


@checks("one_sample_robust", "one_sample_robust_target")
def training_probability(theorem):
    """The training probability is 1 - exp(-τ²d/2), for τ up to 1/2."""
    assert identical(theorem.below("G"), 1 - sympy.exp(-(tau**2) * d / 2))
    assert theorem.range("tau").sup == sympy.Rational(1, 2)


@checks("one_sample_robust", "one_sample_robust_target")
def condition_is_the_bound(theorem):
    """The condition on τ is equivalent to exp(-2τ⁴d) ≤ β."""
    risk = theorem.library["one_sample_robust"].above("robustRisk")
    target = theorem.library["one_sample_robust_target"]
    condition = target.conditions["htau0"]
    assert identical(risk, sympy.exp(-2 * tau**4 * d))
    assert (condition.rel_op, condition.rhs) == ("<=", tau)
    # The bound falls strictly in τ, and meets the target at the least τ allowed.
    assert sympy.posify(risk.diff(tau))[0].is_negative
    assert identical(at(risk, tau=condition.lhs), target.above("robustRisk"))
    assert target.above("robustRisk") == beta


@checks("one_sample_robust", "one_sample_robust_target")
def one_sample_enumerated(theorem):
    """It holds whole in two dimensions."""
    target = {"beta": Fraction(17, 20)} if "hbeta0" in theorem.conditions else {}
    yield enumerated("d = 2, τ = 0.45", theorem.holds(**PLANE, tau=Fraction(9, 20), **target))


@checks("one_sample_robust")
def one_sample_simulated(theorem):
    """It holds in simulation, with the exact risk of each trained classifier."""
    dim, bias = 784, 0.15

    def binomial(trials, p):
        return [math.comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in range(trials + 1)]

    def risk(agreeing):
        votes = np.convolve(binomial(agreeing, 0.5 + bias), binomial(dim - agreeing, 0.5 - bias))
        return votes[: dim // 2].sum() + votes[dim // 2] / 2

    # The risk falls as more of the learned weights agree with θ.
    agreeing = generator().binomial(dim, 0.5 + bias, TRIALS)
    bound = number(theorem.above("robustRisk"), d=dim, tau=str(bias))
    enough = bisect_left(range(dim), True, key=lambda count: risk(count) <= bound)
    allowed = 1 - number(theorem.below("G"), d=dim, tau=str(bias))
    setting = f"d = {dim}, τ = {bias}"
    yield simulated(setting, agreeing < enough, allowed)
    yield Slack(f"simulated: {setting}, worst risk", Fraction(risk(int(agreeing.min()))), bound)


@checks("one_sample_robust", "one_sample_robust_target")
def package_encloses_one_sample(theorem):
    """`bernoulli` encloses both bounds, and its least dimension is where the condition starts."""
    general = theorem.library["one_sample_robust"]
    condition = theorem.library["one_sample_robust_target"].conditions["htau0"]
    for dim, bias in (1, "0.5"), (784, "0.25"), (10**10, "0.0003"):
        result = riskproof.bernoulli(dim=dim, tau=bias, beta="0.01")
        for printed, form in (
            (result.risk_bound, general.above("robustRisk")),
            (result.failure_probability, 1 - theorem.below("G")),
        ):
            assert 1 <= Fraction(printed) / number(form, d=dim, tau=bias) <= 1.0001
        assert at(condition, d=result.least_dim, tau=bias, beta="0.01")
        assert not at(condition, d=result.least_dim - 1, tau=bias, beta="0.01")


@checks("linear_lower_bound", "linear_sample_size", "linear_sample_size_sharper")
def ranges(theorem):
    """Its side conditions allow the intended range of each parameter."""
    half = sympy.Rational(1, 2)
    assert theorem.range("tau").sup == (half / 2 if theorem.name == "linear_sample_size" else half)
    if "few" in theorem.conditions:
        assert theorem.range("gamma") == sympy.Interval.open(0, half)
        assert theorem.conditions["hepsilon1"] == (epsilon < 3 * tau)


def majority(size):
    """The rule that sums y x over the sample."""
    return lambda s: lambda j: sum((1 if s(i)[1] else -1) * s(i)[0](j) for i in range(size))


@checks("linear_lower_bound")
def lower_bound_enumerated(theorem):
    """It holds whole for the rule that sums the examples, and has the derived form."""
    deficit = 2 * tau**2 / epsilon * (2 * tau * n + sympy.sqrt(2 * n * sympy.log(2 * d)))
    assert identical(theorem.below("expectedRobustRisk"), sympy.Rational(1, 2) - deficit)
    model = {"d": 1, "n": 3, "tau": Fraction(1, 8), "epsilon": Fraction(1, 2)}
    [(bound, risk)] = theorem.holds(**model, reals=PLANE["reals"], rule=majority(3))
    yield Slack("exact: d = 1, n = 3, robust accuracy", 1 - risk, 1 - bound)


@checks("linear_sample_size", "linear_sample_size_sharper")
def sample_size_follows(theorem):
    """At the most examples that it allows, the general lower bound is at least its own."""
    few, claimed = theorem.conditions["few"], theorem.below("expectedRobustRisk")
    constant = 14 if theorem.name.endswith("sharper") else 5000
    assert identical(few.rhs * constant * tau**4 * sympy.log(4 * d / gamma), (epsilon * gamma) ** 2)
    assert (few.lhs, claimed) == (n, sympy.Rational(1, 2) - gamma)
    widest = theorem.conditions["hepsilon1"].rhs
    general = at(theorem.library["linear_lower_bound"].below("expectedRobustRisk"), n=few.rhs)
    margin = sympy.lambdify((d, tau, gamma), at(general - claimed, epsilon=widest), "math")
    for point in itertools.product((1, 784, 1e10), (1e-4, 0.25), (1e-3, 0.49)):
        assert margin(*point) >= 0


@checks("linear_sample_size", "linear_sample_size_sharper")
def sample_size_holds(theorem):
    """It holds whole in one dimension, for the rule that sums the examples."""
    model = dict(zip(("tau", "epsilon", "gamma"), fractions("0.001 0.002 0.25"), strict=True))
    theorem.holds(**model, d=1, n=2, reals=grid("-1 -0.998 0.998 1"), rule=majority(2))


@checks("worked_separation")
def separation_follows(theorem):
    """Its numbers follow from the closed forms of the two general bounds."""
    one, many = theorem.library["one_sample_robust"], theorem.library["linear_lower_bound"]
    setting = {"d": theorem.conditions["hd"].rhs, "tau": "1/100", "epsilon": "1/2", "n": 100}
    assert 0 < theorem.below("G") <= at(one.below("G"), **setting)
    assert at(one.above("robustRisk"), **setting) <= theorem.above("robustRisk")
    floor = theorem.below("expectedRobustRisk")
    assert theorem.above("robustRisk") < floor <= at(many.below("expectedRobustRisk"), **setting)


@checks("worked_sample_size")
def sample_size_instance(theorem):
    """Its numbers meet every side condition of the general theorem."""
    general = theorem.library["linear_sample_size"]
    *_, dim, size, bias, radius, _ = theorem.claims[0].terms[1]
    given = {"d": dim, "n": size, "tau": bias, "epsilon": radius}
    setting = {name: theorem.expression(term) for name, term in given.items()} | {"gamma": "1/4"}
    assert all(at(condition, **setting) for condition in general.conditions.values())
    assert theorem.below("expectedRobustRisk") == at(general.below("expectedRobustRisk"), **setting)
