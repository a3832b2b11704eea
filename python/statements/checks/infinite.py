"""Infinite classes, and PAC-Bayes.

Most of these bounds are so loose that no small model refutes a smaller constant. So each is also
compared with the textbook's formula, written out here.
"""

import itertools
import math
from fractions import Fraction

import sympy
from scipy.special import rel_entr
from sympy import E, exp, log, sqrt

from statements.models import (
    coordinates,
    fractions,
    grid,
    independent,
    law,
    sample,
    support,
    table,
)
from statements.registry import Slack, checks, enumerated
from statements.symbolic import at, identical, number, symbols
from statements.terms import names, rewritten, spelled, subterms
from statements.values import Data, Each, Points, vector

m, t, D, delta, epsilon, eta, length = symbols("m t D delta epsilon eta length")
ADDITIVE = "RiskProof.Probability.CountablyAdditive"
RADEMACHER = "symmetrization", "rademacher_bound", "empirical_rademacher_bound"
VC = "vc_erm", "vc_sample_size", "all_thresholds"
VC_RADIUS = sqrt(2 * D * log(E * m / D) / m) + sqrt(log(2 / delta) / (2 * m))
BEYOND_THE_UNIT = "0 1.01", "-0.01 1"


def sequence(*rows):
    """A countable class that repeats these functions."""
    members = table(*rows)
    return lambda k: members(k % len(rows))


@checks(
    *RADEMACHER,
    *VC,
    "mcdiarmid",
    "fubini",
    "finitely_supported_countably_additive",
    "iid_exists_countably_additive",
)
def additivity_is_stated(theorem):
    """It states countable additivity of the right laws. No finite model can show the need."""
    laws = [spelled(part[-1][1]) for part in subterms(theorem.term) if ADDITIVE in part[1:2]]
    expected = {
        "fubini": ["Pr", "P"],
        "finitely_supported_countably_additive": ["P"],
        "iid_exists_countably_additive": ["P", "Pr"],
    }
    assert laws == expected.get(theorem.name, ["Pr"])


@checks("countablyAdditive_def")
def shrinking_events(theorem):
    """Both sides hold whole for a law on three points, and admit only events that shrink."""
    Pr = law("1/2 1/4 1/4")
    model = {"Omega": support(Pr), "Pr": Pr, "p": Each(fractions("1/4 1/2"))}
    for side in theorem.sides():
        [(least, limit)] = side.holds(**model, A=lambda n: lambda point: point >= min(n, 2))
        assert least == limit
        assert not side.admits(**model, A=lambda n: lambda point: point == n % 2)


@checks(*RADEMACHER, *VC, "massart", "mcdiarmid", "sauer_shelah_polynomial", "pac_bayes_kl")
def ranges_are_the_textbooks(theorem):
    """Its numbers have the textbook's ranges, and any confidence is 1 - δ."""
    positive, level = {"hm": m > 0}, {"hdelta0": delta > 0, "hdelta1": delta < 1}
    dimension = {"hD": D > 0, "hDm": m >= D}
    expected = {
        "massart": positive,
        "symmetrization": positive,
        "mcdiarmid": {"ht": t >= 0},
        "sauer_shelah_polynomial": dimension,
        "vc_erm": dimension | level,
        "vc_sample_size": dimension | level | {"hepsilon": epsilon > 0},
        "pac_bayes_kl": positive | {"hdelta": delta > 0},
    }.get(theorem.name, positive | level)
    stated = {name: c.canonical for name, c in theorem.conditions.items() if name.startswith("h")}
    assert stated == {name: condition.canonical for name, condition in expected.items()}
    assert "delta" not in names(theorem.term) or theorem.below("G") == 1 - delta


@checks("massart")
def massart_formula(theorem):
    """The bound is √(log N / (2m))."""
    assert identical(theorem.above("rademacher"), sqrt(log(length) / (2 * m)))


@checks("massart")
def massart_enumerated(theorem):
    """It holds whole for every labelling of two points, and admits only patterns in [0, 1]."""

    def model(*rows):
        shared = {"m": 2, "Z": Points(range(2)), "s": vector(0, 1)}
        return shared | {"g": sequence(*rows), "patterns": list(table(*rows).values())}

    [(complexity, bound)] = theorem.holds(**model("0 0", "0 1", "1 0", "1 1"))
    assert complexity == Fraction(1, 2)
    assert not any(theorem.admits(**model(row)) for row in BEYOND_THE_UNIT)
    yield Slack("exact: the complexity, m = 2, N = 4", complexity, bound)


@checks("sauer_shelah")
def sauer_is_attained(theorem):
    """The sets of at most D of four points have VC dimension D, and attain the bound."""
    _, _, _, (_, L, claim) = theorem.conclusion
    listed = theorem.function(claim, L)
    for size in 1, 2:
        sets = [vector(*y) for y in itertools.product([False, True], repeat=4) if sum(y) <= size]
        model = {"m": 4, "Z": Points(range(4)), "iota": Points(sets), "H": lambda y: y}
        model |= {"x": lambda i: i}
        assert [theorem.admits(**model, D=d) for d in (size - 1, size)] == [False, True]
        assert listed(**model, D=size, L=sets)
        assert not any(listed(**model, D=size, L=other) for other in (sets[1:], sets + sets[:1]))


@checks("sauer_shelah_polynomial")
def polynomial_formula(theorem):
    """It holds whole up to m = 8. Its sides are the sum of the binomials, and (em/D)ᴰ."""
    assert identical(theorem.above("choose"), (E * m / D) ** D)
    sides = theorem.holds(m=Each(range(9)), D=Each(range(9)))
    sizes = [(n, d) for n in range(9) for d in range(1, n + 1)]
    assert [few for few, _ in sides] == [
        sum(math.comb(n, i) for i in range(d + 1)) for n, d in sizes
    ]


@checks("fubini")
def fubini_is_the_double_sum(theorem):
    """It holds whole for two unlike laws, and both sides are the double sum."""
    Pr, P, f = law("1/4 3/4"), law("1/2 1/3 1/6"), table("0 1 -2", "1/2 2 1")
    model = {"Omega": support(Pr), "Pr": Pr, "Z": support(P), "P": P}
    model |= {"f": lambda pair: f(pair[0])(pair[1])}
    theorem.holds(**model, additive=True, additive_=True)
    total = sum(p * q * f(a)(b) for a, p in Pr.masses for b, q in P.masses)
    assert [theorem.function(side)(**model) for side in theorem.conclusion[-2:]] == [total] * 2


@checks("mcdiarmid")
def mcdiarmid_formula(theorem):
    """The bound is exp(-2t² / Σcᵢ²), which for a mean is Hoeffding's."""
    bound, squares = theorem.above("Pr"), symbols("sum")
    assert identical(bound, exp(-2 * t**2 / squares))
    assert identical(at(bound, sum=1 / m), at(theorem.library["hoeffding"].above("Pr"), s=t))
    *_, (_, _, _, (*_, divisor)) = theorem.conclusion
    assert theorem.function(divisor)(m=2, c=vector(2, 3)) == 13
    [pos] = (x[2] for x in subterms(theorem.term) if x[:1] == ["implies"] and "pos#" in x[1])
    assert [theorem.function(side)(m=2, c=vector(2, 3)) for side in pos[-2:]] == [0, 13]


@checks("mcdiarmid")
def mcdiarmid_enumerated(theorem):
    """It holds whole for one coin, and for a function of three unlike coins that is not a sum."""
    coin, half = law("1/2 1/2"), Fraction(1, 2)
    for laws, f, c in (
        ([coin], lambda x: x(0), vector(1)),
        (
            [coin, law("1/4 3/4"), law("2/3 1/3")],
            lambda x: x(0) * x(1) + half * x(2),
            vector(1, 1, half),
        ),
    ):
        Pr = independent(*laws)
        model = {"Omega": support(Pr), "Pr": Pr, "m": len(laws), "Z": support(coin), "f": f}
        model |= {"S": coordinates, "additive": True, "t": Each(fractions("0 1/4 1/2 23/24"))}
        yield enumerated(f"m = {len(laws)}", theorem.holds(**model, c=c), tail=True)
        assert not theorem.admits(**model, c=lambda i, c=c: c(i) * Fraction(99, 100))


def countable(masses, size, *rows):
    """A sample from a law on 0, 1, and so on, and a sequence that repeats these functions."""
    P = law(masses)
    return sample(P, size) | {"Z": support(P), "g": sequence(*rows), "additive": True}


@checks(*RADEMACHER)
def rademacher_formula(theorem):
    """The bound is twice the complexity, plus the textbook's term in δ if it has one. It admits
    only functions into [0, 1]."""
    expected = {
        "symmetrization": 2 * symbols("expect_"),
        "rademacher_bound": 2 * symbols("expect_") + sqrt(log(1 / delta) / (2 * m)),
        "empirical_rademacher_bound": (
            2 * symbols("rademacher") + 3 * sqrt(log(2 / delta) / (2 * m))
        ),
    }
    assert identical(theorem.above("mean"), expected[theorem.name])
    rows = "0 1", *BEYOND_THE_UNIT
    assert [theorem.admits(**countable("1/2 1/2", 1, row)) for row in rows] == [True, False, False]


@checks("symmetrization")
def symmetrization_needs_its_factor(theorem):
    """It holds whole for five functions that each vanish at one point, where half would not do."""
    rows = (" ".join(str(int(z != k)) for z in range(5)) for k in range(5))
    [(optimism, bound)] = theorem.holds(**countable("1/5 " * 5, 1, *rows))
    assert (optimism, bound) == (Fraction(4, 5), 1)
    yield Slack("exact: the expected supremum, m = 1, 5 functions", optimism, bound)


@checks("rademacher_bound", "empirical_rademacher_bound")
def rademacher_enumerated(theorem):
    """It holds whole, over every sample of a small problem."""
    size = 2 if theorem.name == "rademacher_bound" else 5
    model = countable("1/10 9/10", size, "0 1", "0 15/16")
    yield enumerated(f"m = {size}, 2 functions", theorem.holds(**model, delta=Fraction(9, 10)))


@checks("vc_erm", "all_thresholds")
def vc_formula(theorem):
    """The radius is √(2D·log(em/D)/m) + √(log(2/δ)/(2m)), with D = 1 for thresholds. Any excess
    bound is 2a + η."""
    a = VC_RADIUS if theorem.name == "vc_erm" else at(VC_RADIUS, D=1)
    assert identical(theorem.above("abs"), a)
    assert theorem.name != "vc_erm" or identical(theorem.claims[-1].relation.rhs, 2 * a + eta)


@checks("vc_erm", "all_thresholds")
def vc_enumerated(theorem):
    """It holds whole for thresholds, over every sample of a small problem."""
    P = law("9/10 1/10", [(1, False), (1, True)])
    model = sample(P, 20) | {"additive": True, "delta": Fraction(9, 10), "reals": grid("0 1 2")}
    if theorem.name == "vc_erm":
        model |= {"Z": Points(range(3)), "H": lambda k: lambda x: k <= x, "D": 1}
        assert not theorem.admits(**model | {"H": lambda k: lambda x: bool(k >> x & 1)})
    yield enumerated("m = 20", theorem.holds(**model))


@checks("vc_sample_size")
def vc_size_formula(theorem):
    """It asks for 64D·log(64/ε²)/ε² and 8·log(2/δ)/ε² examples, and gives ε + η. With so many, the
    excess bound of `vc_erm` is below that."""
    sizes = [theorem.conditions[name] for name in ("forClass", "forConfidence")]
    assert [size.rhs for size in sizes] == [m, m]
    assert identical(sizes[0].lhs, 64 * D * log(64 / epsilon**2) / epsilon**2)
    assert identical(sizes[1].lhs, 8 * log(2 / delta) / epsilon**2)
    assert theorem.claims[-1].relation.rhs == epsilon + eta
    excess = theorem.library["vc_erm"].claims[-1].relation.rhs
    for size, gap, level in itertools.product((1, 100), ("0.01", "1"), ("1e-300", "0.5")):
        setting = {"D": size, "epsilon": gap, "delta": level, "eta": 0}
        enough = math.ceil(number(sympy.Max(*(at(s.lhs, **setting) for s in sizes))))
        assert number(excess, m=enough, **setting) <= Fraction(gap)


def weights(text):
    return Data("RiskProof.Weights.mk", vector(*fractions(text)))


def two_rules(size):
    """Two classifiers, of risks 1/4 and 3/4, and a prior."""
    P = law("1/4 3/4", [(0, False), (0, True)])
    rules = {"n": 2, "H": vector(vector(True), vector(False)), "pi": weights("1/3 2/3")}
    return sample(P, size) | rules | {"Z": Points([0]), "delta": Fraction(1, 2)}


@checks("pac_bayes_kl")
def pac_bayes_formula(theorem):
    """The bound is the divergence from the prior plus log((m + 1)/δ). Both divergences agree with
    SciPy's, and it admits only priors with no zero."""
    assert identical(theorem.above("kl"), symbols("sum__") + log((m + 1) / delta))
    *_, (_, sampled, (_, rho, _, claim)) = theorem.conclusion
    model = two_rules(4) | {
        "omega": ((0, False),) * 2 + ((0, True),) * 2,
        "rho": weights("1/5 4/5"),
    }
    left, right = (theorem.function(side, sampled, rho)(**model) for side in claim[-2:])
    assert math.isclose(left, 4 * rel_entr([0.5, 0.5], [0.65, 0.35]).sum())
    assert math.isclose(right, rel_entr([0.2, 0.8], [1 / 3, 2 / 3]).sum() + math.log(10))
    assert theorem.admits(**two_rules(1))
    assert not theorem.admits(**two_rules(1) | {"pi": weights("0 1")})


@checks("pac_bayes_kl")
def pac_bayes_enumerated(theorem):
    """Its conclusion holds over every sample of a small problem, for five posteriors at once."""
    tried = ["var", "posteriors#1000"]
    claim = rewritten(theorem.conclusion, lambda x: tried if "RiskProof.Weights" in x else None)
    posteriors = [weights(f"{k}/4 {4 - k}/4") for k in range(5)]
    assert theorem.function(claim, tried[1])(**two_rules(6), posteriors=posteriors)
    yield enumerated("m = 6, K = 2", [theorem.library.interpreter.last_inequality])
