"""The exponential function, and tail bounds."""

from fractions import Fraction

import numpy as np
import sympy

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
from statements.values import Each, vector

m, s, t, x, y, length = symbols("m s t x y length")


@checks("exp_characterization")
def exp_laws(theorem):
    """sympy's `exp` satisfies the addition law, and the lower bound is its tangent at zero."""
    _, addition, tangent = (claim.relation for claim in theorem.claims)
    *_, argument = theorem.claims[1].terms[0]
    total, *factors = sorted(addition.free_symbols, key=str)
    meanings = {total: sympy.exp(theorem.expression(argument))}
    meanings |= dict(zip(factors, (sympy.exp(x), sympy.exp(y)), strict=True))
    assert identical(*(side.xreplace(meanings) for side in addition.args))
    assert tangent.lhs == sympy.exp(x).series(x, n=2).removeO()


@checks("hoeffding")
def tails_agree(theorem):
    """Both tails are at most exp(-2ms²)."""
    bounds = [claim.relation.rhs for claim in theorem.claims if claim.relation.has(sympy.exp)]
    assert bounds == [sympy.exp(-2 * m * s**2)] * 2


@checks("hoeffding")
def unequal_laws(theorem):
    """It holds whole for three variables of different laws, independence included."""
    values = grid("0 1/2 1")
    laws = ("1/2 0 1/2", "1/4 1/4 1/2", "1/3 0 2/3")
    Pr = independent(*(law(masses, values.members) for masses in laws))
    gaps = Each(fractions("0 1/6 1/3 43/72"))
    sides = theorem.holds(reals=values, Omega=support(Pr), Pr=Pr, m=3, X=coordinates, s=gaps)
    yield enumerated("m = 3", sides, tail=True)


@checks("uniform_deviation")
def union_of_tails(theorem):
    """The bound is two of Hoeffding's tails for each function."""
    tail = at(theorem.library["hoeffding"].above("Pr"), s=t)
    assert identical(theorem.above("Pr"), 2 * length * tail)


@checks("uniform_deviation")
def deviation_enumerated(theorem):
    """It holds whole, over every sample of a small problem."""
    model = problem("1/2 1/4 1/4", 10, "0 1 1", "1 0 1/2")
    G = [model["loss"](h) for h in model["H"]]
    shared = {name: model[name] for name in ("Omega", "Pr", "m", "P", "S", "iid", "Z")}
    sides = theorem.holds(**shared, G=G, t=Each(fractions("3/10 2/5 1/2")))
    yield enumerated("m = 10, 2 functions", sides, tail=True)


@checks("uniform_deviation")
def deviation_simulated(theorem):
    """It holds in simulation."""
    deviations = np.abs(error_counts(2000, [0.5] * 20) - 1000)
    allowed = number(theorem.above("Pr"), m=2000, length=20, t=Fraction(80, 2000))
    yield simulated("m = 2,000, 20 functions", (deviations >= 80).any(axis=1), allowed)


@checks("chernoff")
def best_exponent(theorem):
    """The bound is a coin's moment bound at its best exponent."""
    p, q = symbols("expect q")
    u, v = sympy.symbols("u v", positive=True)
    odds = {"expect": u / (1 + u), "q": v / (1 + v)}
    moment = m * (sympy.log(1 - p + p * sympy.exp(t)) - t * q)
    best = at(at(moment, t=sympy.log(v / u)), **odds)
    assert identical(at(at(moment.diff(t), t=sympy.log(v / u)), **odds), 0)
    difference = at(theorem.above("Pr").exp, **odds) - best
    factored = difference.replace(sympy.log, lambda x: sympy.expand_log(sympy.log(x.factor())))
    assert identical(factored, 0)


@checks("chernoff")
def chernoff_enumerated(theorem):
    """It holds whole, over every sample of a small problem."""
    P = law("1/2 1/4 1/4")
    model = sample(P, 10) | {"Z": support(P), "f": vector(0, Fraction(1, 2), 1)}
    sides = theorem.holds(**model, q=Each(fractions("0 1/20 1/5 3/8")))
    yield enumerated("m = 10", sides, tail=True)


@checks("chernoff")
def chernoff_simulated(theorem):
    """It holds in simulation."""
    allowed = number(theorem.above("Pr"), m=2000, q="0.04", expect="0.05")
    yield simulated("m = 2,000, 4% against 5%", error_counts(2000, [0.05]) <= 80, allowed)
