"""Sample sizes, and the weighted union bound."""

import itertools
import math
from fractions import Fraction

import numpy as np
import sympy

import riskproof
from statements.models import fractions, grid, problem
from statements.registry import checks, enumerated
from statements.simulation import error_counts, over_trials, simulated
from statements.symbolic import at, identical, number, symbols
from statements.values import Each, vector

m, K, delta, epsilon, w = symbols("m K delta epsilon w")
SAMPLE_SIZES = ("sample_size_agnostic", "sample_size_realizable")


def enough(theorem):
    """The least sample size that the theorem accepts, before rounding."""
    condition = theorem.conditions["enough"]
    assert (condition.rel_op, condition.rhs) == ("<=", m)
    return condition.lhs


@checks("sample_size_agnostic")
def size_inverts_the_bound(theorem):
    """At the stated size, the ERM theorem's excess bound is exactly the stated one."""
    general = at(theorem.library["finite_class_erm"].above("minOver"), length=K)
    excess, claimed = (at(bound, eta=0) for bound in (general, theorem.above("minOver")))
    assert identical(at(excess, m=enough(theorem)) ** 2, claimed**2)
    assert identical(general - excess, theorem.above("minOver") - claimed)
    assert theorem.below("G") == 1 - delta


@checks("sample_size_realizable")
def survivors_spend_delta(theorem):
    """At the stated size, K survival probabilities of exp(-εm) add up to δ."""
    assert identical(K * sympy.exp(-theorem.above("risk") * enough(theorem)), delta)
    assert theorem.below("G") == 1 - delta


@checks(*SAMPLE_SIZES)
def least_size_enumerated(theorem):
    """It holds whole, over every sample of the least size that it accepts."""
    setting = {"K": 2, "delta": Fraction(1, 2), "epsilon": Fraction(2, 5)}
    size = math.ceil(number(enough(theorem), **setting))
    model = problem("71/100 29/100", size, "1 0", "0 1")
    if theorem.name.endswith("realizable"):
        model = problem("41/100 41/100 18/100", size, "1 0 0", "0 1 0")
    yield enumerated(f"m = {size}, K = 2", theorem.holds(**model, **setting, reals=grid("0 1/10")))


@checks(*SAMPLE_SIZES)
def least_size_simulated(theorem):
    """It holds in simulation, against candidates that are just too bad."""
    setting = {"K": 20, "delta": "0.05", "epsilon": "0.02"}
    size = math.ceil(number(enough(theorem), **setting))
    if theorem.name.endswith("realizable"):
        failed = (error_counts(size, [0.0201] * 20) == 0).any(axis=1)
    else:
        failed = error_counts(size, [0.51] * 19 + [0.4899]).argmin(axis=1) != 19
    yield simulated(f"m = {size:,}, K = 20", failed, 1 - number(theorem.below("G"), **setting))


@checks(*SAMPLE_SIZES)
def package_plans_the_least_size(theorem):
    """`plan` gives the least size that meets the condition."""
    realizable = theorem.name.endswith("realizable")
    for tried, level, gap in itertools.product((1, 2**1000), ("0.5", "1e-300"), ("1", "0.003")):
        planned = riskproof.plan(tried=tried, gap=gap, delta=level, realizable=realizable)
        needed = number(enough(theorem), K=tried, delta=level, epsilon=gap)
        assert planned.examples == math.ceil(needed)


@checks("weighted_union")
def radii_spend_weights(theorem):
    """Each radius spends wδ, and equal weights give the ERM theorem's radius."""
    a, library = theorem.above("abs"), theorem.library
    assert identical(at(library["uniform_deviation"].above("Pr"), length=1, t=a), w * delta)
    assert identical(
        at(a, w=1 / K) ** 2, at(library["finite_class_erm"].above("abs"), length=K) ** 2
    )
    assert theorem.below("G") == 1 - delta
    premise, oracle = (claim.relation for claim in theorem.claims[-2:])
    [rate] = [side for side in premise.rhs.args if side.is_Symbol]
    [risk] = [side for side in oracle.rhs.args if side.is_Symbol]
    assert identical(oracle.rhs - risk, 2 * (premise.rhs - rate))


@checks("weighted_union")
def weighted_enumerated(theorem):
    """It holds whole, over every sample of a small problem."""
    model = problem("1/2 1/4 1/4", 8, "0 1 1", "1 0 1/2")
    sides = theorem.holds(**model, w=vector(*fractions("3/4 1/4")), delta=Each(fractions("1/2")))
    yield enumerated("m = 8, K = 2", sides)


@checks("weighted_union")
def weighted_simulated(theorem):
    """It holds in simulation."""
    radii = over_trials(theorem.above("abs"), m=2000, delta=0.05, w=0.5 ** np.arange(1, 21))
    failed = abs(error_counts(2000, [0.5] * 20) / 2000 - 0.5) >= radii
    allowed = 1 - number(theorem.below("G"), delta="0.05")
    yield simulated("m = 2,000, K = 20", failed.any(axis=1), allowed)
