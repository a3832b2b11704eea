"""Gaffke's test."""

import itertools
import math
from collections import Counter
from fractions import Fraction

import numpy as np
import sympy

import riskproof
from riskproof.bounds.search import cheap_bounds, exact_bound
from riskproof.bounds.summaries import Binary, Bins, Ternary, Total
from statements.models import coordinates, fractions, grid, independent, law, sample, support
from statements.registry import checks, enumerated
from statements.simulation import TRIALS, generator, simulated
from statements.symbolic import number, symbols
from statements.terms import names
from statements.values import REALS, Each, transcendental, vector

HALF = Fraction(1, 2)
MEANS = Each(fractions("0 1/5 1/2 7/8 1"))


def lists(entries, longest):
    """Every list of these entries, up to order."""
    choices = itertools.combinations_with_replacement
    return Each(list(x) for n in range(longest + 1) for x in choices(fractions(entries), n))


def ternary(ones, halves, zeros):
    return [1] * ones + [HALF] * halves + [0] * zeros


def p_value(theorem, x, u):
    return theorem.library.call("pValue", REALS, x, Fraction(u))


def closest(sides):
    """The greatest ratio of a left side to its bound, among the bounds below one."""
    return max((left / right for left, right in sides if 0 < right < 1), default=0)


@checks("duel_characterization")
def on_short_lists(theorem):
    """It holds whole on short lists, and its cases turn on signs alone."""
    signs = [c.relation for c in theorem.claims if not c.relation.is_Equality]
    assert all(0 in relation.args for relation in signs)
    for S in [*lists("-1 0 2", 3), fractions("2 -1 2 -2"), fractions("-2 1 -1 0")]:
        theorem.holds(S=S, reals=grid("-2 -1 0 1 2"))


@checks("duel_characterization")
def partial_fractions(theorem):
    """For distinct entries, `duel` is exactly P(Σ yᵢEᵢ ≥ 0) for exponential Eᵢ."""
    entries = fractions("3 -1/2 2/7 -5 1 -4/3 9/4")
    for size in range(1, len(entries) + 1):
        for S in itertools.combinations(entries, size):
            chance = sum(math.prod(y / (y - z) for z in S if z != y) for y in S if y > 0)
            assert theorem.library.call("duel", REALS, list(S)) == chance


@checks("duel_characterization")
def exponentials_simulated(theorem):
    """With ties and zeros, `duel` is that probability in simulation."""
    S = fractions("2 2 1/2 0") + fractions("-1 -1/4") * 6
    chance = theorem.library.call("duel", REALS, S)
    won = generator().exponential(size=(TRIALS, len(S))) @ np.array(S, float) >= 0
    simulated("the duel is lost", ~won, 1 - chance)
    yield simulated("P(Σ yᵢEᵢ ≥ 0) beside `duel`, 16 entries", won, chance)


def variables(theorem, *laws):
    """Independent variables that are at most 1, and every level that their duel takes."""
    Pr = independent(*laws)
    levels = {theorem.library.call("duel", REALS, [1, *draw]) for draw in support(Pr)}
    model = {"Omega": support(Pr), "Pr": Pr, "m": len(laws), "Y": coordinates}
    return model | {"lo": -3, "top": 1, "alpha": Each(sorted(levels)), "independent": True}


@checks("duel_valid")
def valid_enumerated(theorem):
    """It holds whole at every level, for unlike laws. Copies of one variable break it."""
    skewed, spread = law("3/4 1/4", [1, -3]), law("1/4 1/2 1/4", fractions("-2 1/2 1"))
    ahead, coin = law("1/2 1/6 1/3", fractions("-1/2 0 1")), law("1/2 1/2", [1, -1])
    model = variables(theorem, skewed, spread, ahead)
    yield enumerated("3 unlike laws", theorem.holds(**model), tail=True)

    behind = Each([coordinates, lambda i: lambda draw: min(draw[i], 0)])
    theorem.holds(**model | {"Y": behind})
    copies = variables(theorem, coin, coin) | {"Y": lambda _: coordinates(0)}
    assert theorem.is_refuted(**copies)
    del copies["independent"]
    theorem.holds(**copies | {"Y": Each([coordinates, copies["Y"]]), "reals": grid("-1 1")})


@checks("duel_valid")
def valid_is_attained(theorem):
    """Like variables of mean zero on the upper bound and one other value attain every level."""
    sides = theorem.holds(**variables(theorem, *[law("2/3 1/3", [1, -2])] * 4))
    assert len(sides) == 5
    assert all(found == allowed for found, allowed in sides)


@checks("pValue_characterization")
def p_value_on_lists(theorem):
    """It holds whole on short lists."""
    theorem.holds(x=lists("0 1/3 1", 3), u=MEANS)


@checks("duel_upper_limit")
def limit_enumerated(theorem):
    """It holds whole, over every sample of a 0-1 loss and of a rating."""
    assert theorem.below("G") == 1 - symbols("alpha")
    assert theorem.above("u") == 1 - symbols("gamma")
    P, levels = law("1/4 1/4 1/2"), Each(fractions("1/64 1/10 1/2"))
    model = sample(P, 6) | {"Z": support(P), "alpha": levels, "gamma": Fraction(1, 8)}
    for name, values in ("0-1", "0 0 1"), ("ratings", "0 1/2 3/4"):
        f = vector(*fractions(values))
        sides = theorem.holds(**model, f=f, reals=grid("1/4 1/2 9/16 7/8 1"))
        yield enumerated(f"m = 6, {name}", sides)


@checks("duel_upper_limit")
def package_limits_agree(theorem):
    """Each of the package's limits has a small enough p-value. Its margin above the mean is
    within 0.1% of the duel's on 0-1 losses and their differences, and 25% on ratings."""
    ratings = [Fraction(i * i % 7, 8) for i in range(24)]
    atoms = tuple((v, v, n, v * n, v * n) for v, n in Counter(int(8 * y) for y in ratings).items())
    for level in 3, 7:

        def cheap(summary, level=level):
            return cheap_bounds([summary], 24, level, 2)[0]

        cases = [(ternary(k, 0, 24 - k), cheap(Binary(k, k)), "1.001") for k in (0, 5, 20)]
        for counts in (0, 24, 0), (3, 16, 5), (1, 5, 18):
            known = cheap(summary := Ternary(*counts))
            cases += [(ternary(*counts), exact_bound(summary, known, level, 2), "1.001")]
            cases += [(ternary(*counts), known, None)]
        cases += [(ratings, cheap(Bins(8, tuple(sorted(atoms)))), "1.25")]
        cases += [(ratings, cheap(Total(sum(ratings), sum(ratings))), None)]
        alpha = transcendental("exp", -level)
        for x, limit, excess in cases:
            mean, bound = Fraction(sum(x), len(x)), Fraction(limit.bound)
            assert 0 < p_value(theorem, x, bound) <= alpha
            if excess:
                assert p_value(theorem, x, mean + (bound - mean) / Fraction(excess)) > alpha


@checks("duel_upper_limit")
def package_gap_is_the_duels(theorem):
    """`certify` on two similar candidates gives the duel's gap and contenders at δ/2."""
    alpha = Fraction(1, 40)
    for b, c in (0, 0), (3, 5), (1, 7), (1, 8):
        rest = [1] * 10 + [0] * (20 - b - c)
        columns = {"first": [1] * b + [0] * c + rest, "second": [0] * b + [1] * c + rest}
        result, x = riskproof.certify(columns, losses=True), ternary(b, len(rest), c)
        gap = Fraction(result.excess_risk)
        assert ("second" in result.contenders) == (p_value(theorem, x, HALF) > alpha) == (gap > 0)
        assert p_value(theorem, x, (1 + gap) / 2) <= alpha
        assert not gap or p_value(theorem, x, (1 + gap * 99 / 100) / 2) > alpha


@checks("duel_binomial")
def binomial_on_counts(theorem):
    """It holds whole, for up to four of each value and at both ends of [0, 1]."""
    theorem.holds(u=MEANS)
    assert theorem.range("u") == sympy.Interval(0, 1)


@checks("duel_sign_test")
def sign_test_on_counts(theorem):
    """It holds whole, for up to four of each value."""
    theorem.holds()


@checks("duel_within_bet")
def bets_on_lists(theorem):
    """It holds whole on short lists, and a bold bet comes within 1% of the p-value."""
    rates = Each(fractions("-1 1/2 1 1999/1000 3 9"))
    sides = theorem.holds(x=lists("-1 0 1/3 1", 3), u=MEANS, rate=rates)
    assert closest(sides) > 0.99


@checks("duel_within_kl")
def kl_on_lists(theorem):
    """It holds whole on short lists, and a sample of zeros all but attains it."""
    means = Each(fractions("1/1000000 1/6 1/2"))
    sides = theorem.holds(x=lists("0 1/3 1", 4), u=MEANS, q=means)
    assert closest(sides) > 0.99


@checks("negBinomial_characterization")
def negative_binomial_on_counts(theorem):
    """It holds whole, and `negBinomial` is C(j + i, i) pʲ⁺¹ (1 - p)ⁱ."""
    theorem.holds(p=MEANS)
    for p, i, j in itertools.product(MEANS, range(4), range(4)):
        mass = math.comb(j + i, i) * p ** (j + 1) * (1 - p) ** i
        assert theorem.library.call("negBinomial", REALS, p, j + 1, i) == mass


@checks("duel_exact")
def exact_on_counts(theorem):
    """It holds whole, for blocks of up to four entries."""
    theorem.holds(a=Fraction(2, 3), b=Each(fractions("0 1/5")), c=Each(fractions("1/5 3")))


@checks("duel_blocks")
def blocks_on_lists(theorem):
    """It holds whole with the least factor allowed, which is then below one."""
    mass, found = theorem.library.call("negBinomial", REALS), []
    a, b = Fraction(1), Fraction(2, 3)  # the tilts of 1/2 and -2
    for n, k in (2, 2), (3, 3), (4, 3), (2, 4):
        # Each law peaks among the naturals that the hypotheses try.
        B = max(max(mass(a / (a + b))(k)(i) / a, mass(b / (a + b))(n)(i) / b) for i in range(20))
        assert B < 1
        extras = [*lists("-5 -1/3 0 1/4 3/4", 1), fractions("-2 -2 -2")]
        blocks = Each([[HALF] * n + [-2] * k + extra for extra in extras])
        found += theorem.holds(S=blocks, a=a, b=b, B=Each([B / 4, B]), n=n, k=k)
    assert closest(found) > 1 / 3
    # A block that is not there earns no factor.
    assert not theorem.is_refuted(S=[HALF, -2, -2], a=99, b=b, B=Fraction(1, 99), n=1, k=2)
    assert not theorem.is_refuted(S=[HALF, HALF, -2], a=a, b=99, B=Fraction(1, 99), n=2, k=1)


TINY = Fraction(1, 1000)
OVER = 1 + TINY
COIN = law("1/2 1/2")
EDGES = {
    "duel_upper_limit": (
        sample(COIN, 1) | {"Z": support(COIN), "f": vector(0, 1), "alpha": 0, "gamma": TINY},
        [{"f": vector(0, OVER)}, {"f": vector(-TINY, 1)}, {"gamma": 0}, {"alpha": -TINY}],
    ),
    "duel_within_bet": (
        {"x": [-9, 1], "u": 1 - TINY, "rate": TINY},
        [{"x": [OVER]}, {"u": 1}, {"rate": 0}, {"rate": 1000}],
    ),
    "duel_within_kl": (
        {"x": [0, 1], "u": 1 - TINY, "q": HALF},
        [{"x": [0, 0, OVER]}, {"x": [-TINY]}, {"u": 1}, {"q": HALF - TINY}, {"u": HALF - TINY}],
    ),
    "duel_exact": (
        {"a": TINY, "b": TINY, "c": TINY, "n": 1, "k": 0, "j": 0},
        [{"a": 0}, {"b": 0}, {"c": 0}, {"n": 0}],
    ),
    "duel_blocks": (
        {"S": [1 - TINY, -2], "a": 999, "b": Fraction(2, 3), "B": 1, "n": 1, "k": 1},
        [{"S": [1 - TINY, -2, 1]}, {"a": 1000}, {"b": Fraction(2, 3) + TINY}, {"n": 0}, {"k": 2}],
    ),
}
"""For each theorem, a model at the edge of its hypotheses, and changes that take it outside."""


@checks(*EDGES)
def hypotheses_end_where_intended(theorem):
    """Its hypotheses admit a case at their edge, and none just beyond it."""
    inside, changes = EDGES[theorem.name]
    theorem.holds(**inside)
    assert [change for change in changes if theorem.admits(**inside | change)] == []


@checks("worked_duel")
def worked_numbers(theorem):
    """Two fair signs attain 1/4, and 0.57 is the least limit in hundredths on twenty halves."""
    call = theorem.library.call
    level, chance = (number(c.relation.rhs) for c in theorem.claims if "duel" in names(c.terms[0]))
    duels = [call("duel", REALS, [1, *draw]) for draw in itertools.product([1, -1], repeat=2)]
    assert Fraction(sum(duel <= level for duel in duels), len(duels)) == chance == level
    (*_, x, u), alpha = theorem.claims[-1].terms[0], number(theorem.above("pValue"))
    x, u = theorem.value(x), theorem.value(u)
    assert p_value(theorem, x, u) <= alpha < p_value(theorem, x, u - Fraction(1, 100))
