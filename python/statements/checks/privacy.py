"""Private empirical risk minimization."""

from fractions import Fraction

import numpy as np
import sympy

from statements.models import problem, table
from statements.registry import Slack, checks, enumerated
from statements.simulation import error_counts, generator, simulated
from statements.symbolic import at, identical, number, symbols
from statements.values import Each, Points

m, K, beta, delta, epsilon = symbols("m K beta delta epsilon")


@checks("private_erm_privacy")
def every_neighbour(theorem):
    """It holds whole for all neighbouring samples and events, and the factor is exp ε."""
    here, there = symbols("privateERM privateERM_")
    assert theorem.about("privateERM").args == (here, sympy.exp(epsilon) * there)
    model = {"Z": Points(range(2)), "m": 3, "j": 0, "K": 1, "loss": table("0 1", "1 0")}
    sides = theorem.holds(**model, epsilon=Each([0, 2]))
    factor = number(sympy.exp(2))
    ratio = max(chance / bound * factor for chance, bound in sides[len(sides) // 2 :] if bound)
    yield Slack("exact: m = 3, ε = 2, ratio of probabilities", ratio, factor)


@checks("private_erm_excess")
def mechanism_spends_beta(theorem):
    """Beyond the ERM bound, the excess is the gap t at which (K + 1)·exp(-εmt/2) is β."""
    erm = at(theorem.library["finite_class_erm"].above("minOver"), length=K + 1, eta=0)
    gap = theorem.above("risk") - erm
    assert identical((K + 1) * sympy.exp(-epsilon * m * gap / 2), beta)
    assert theorem.below("expect") == 1 - delta - beta


@checks("private_erm_excess")
def private_enumerated(theorem):
    """It holds whole, over every sample and every draw of a small problem."""
    model = problem("19/20 1/20", 14, "0 1", "1 0")
    del model["H"], model["iota"]
    setting = {"K": 1, "epsilon": 2, "delta": Fraction(1, 2), "beta": Fraction(2, 5)}
    yield enumerated("m = 14, 2 candidates", theorem.holds(**model, **setting, best=0))


@checks("private_erm_excess")
def private_simulated(theorem):
    """It holds in simulation, against candidates that are just too bad."""
    setting = {"m": 2000, "K": 19, "epsilon": "0.01", "delta": "0.05", "beta": "0.05"}
    gap = 1.001 * float(number(theorem.above("risk"), **setting))
    errors = error_counts(2000, [0.1] + [0.1 + gap] * 19)
    drawn = np.argmax(-0.01 / 2 * errors + generator(1).gumbel(size=errors.shape), axis=1)
    allowed = 1 - number(theorem.below("expect"), **setting)
    yield simulated("m = 2,000, 20 candidates, ε = 0.01", drawn != 0, allowed)
