"""Fixed stakes: Ville's inequality, the weighted bound and the confidence sequence."""

import itertools
import math
import operator
from collections import Counter
from decimal import Decimal
from fractions import Fraction

from riskproof.bounds import stakes
from riskproof.bounds.stratified import StratifiedSummary, Stratum
from riskproof.bounds.summaries import Bins
from statements.models import coordinates, fractions, grid, independent, law, support
from statements.registry import checks, enumerated
from statements.symbolic import symbols
from statements.values import REALS, Each, Points, expect, transcendental, vector

HALF, TINY = Fraction(1, 2), Fraction(1, 1000)
BOLD = 1 - TINY


def variables(*laws):
    """Independent variables. The quantifier over naturals reaches every prefix of up to four."""
    Pr = independent(*laws)
    return {"Omega": support(Pr), "Pr": Pr, "m": len(laws), "X": coordinates, "independent": True}


def coin(mean):
    return law(f"{1 - Fraction(mean)} {mean}")


def wealth(theorem, s, x, u):
    return theorem.library.call("stakedWealth", REALS, len(x), vector(*s), vector(*x), u)


@checks("stakedWealth_characterization")
def wealth_on_a_grid(theorem):
    """It holds whole. A one loses the stake, a value of `u` keeps it, and a zero wins fair odds."""
    s, u = fractions("1/2 1/5 9/10"), Fraction(3, 4)
    theorem.holds(m=3, s=vector(*s), x=Each([vector(1, u, 0), vector(0, HALF, 1)]))
    assert wealth(theorem, s, [1, u, 0], u) == (1 - s[0]) * (1 + 3 * s[2])


@checks("ville")
def ville_enumerated(theorem):
    """It holds whole at every level, for unlike laws. Copies of one factor break it."""
    laws = [("1/2 1/2", "1/2 3/2"), ("3/4 1/4", "1/3 3"), ("1/4 1/2 1/4", "0 5/4 3/2")]
    model = variables(*(law(masses, fractions(values)) for masses, values in laws)) | {"top": 3}
    reached = {w for x in model["Omega"] for w in itertools.accumulate(x, operator.mul) if w}
    sides = theorem.holds(**model, alpha=Each(1 / w for w in sorted(reached)))
    yield enumerated("3 unlike factors", sides, tail=True)
    copies = model | {"X": lambda _: coordinates(1), "alpha": Fraction(1, 27)}
    assert theorem.is_refuted(**copies)


@checks("ville")
def ville_is_attained(theorem):
    """Double or nothing attains it at each of four rounds, though most winners lose later."""
    model = variables(*[law("1/2 1/2", [0, 2])] * 4)
    sides = theorem.holds(**model, top=2, alpha=Each(HALF**t for t in range(5)))
    assert sides == [(HALF**t, HALF**t) for t in range(5)]


def nearly_attained(theorem, setting, model, s):
    """At the level that a sample of zeros just reaches, the bound is within 5% of the truth."""
    alpha = 1 / wealth(theorem, s, [0] * len(s), model["mu"])
    slack = enumerated(setting, theorem.holds(**model, alpha=alpha))
    assert slack.found > 0.95 * slack.allowed
    return slack


@checks("weighted_upper_limit")
def weighted_enumerated(theorem):
    """It holds whole for unlike laws and stakes, and is nearly attained. It fails for the mean
    that ignores the stakes."""
    laws = coin("1/5"), law("1/2 1/4 1/4", fractions("0 1/2 1")), coin("9/10"), coin("4/5")
    s, means = fractions("9/10 3/5 1/10 0"), [expect(P, lambda x: x) for P in laws]
    mu, plain = sum(map(operator.mul, s, means)) / sum(s), sum(means) / len(means)
    model = variables(*laws) | {"s": vector(*s), "gamma": TINY, "mu": Each([mu, plain])}
    model |= {"reals": Points([0, mu / 2, mu, plain, 1])}
    levels = Each(
        1 / wealth(theorem, s, x, mu) for x in ([0, 0, 0, 0], [0, 0, 1, 0], [0, HALF, 1, 0])
    )
    yield enumerated("4 unlike laws and stakes", theorem.holds(**model, alpha=levels))
    level = 1 / wealth(theorem, s, [0, 0, 1, 0], plain)
    assert theorem.is_refuted(**model | {"mu": plain, "mean": True, "alpha": level})

    model = variables(*map(coin, ("9/20", "1/2", "11/20"))) | {"reals": grid("1/4 1/2 3/4 1")}
    model |= {"s": lambda _: BOLD, "mu": HALF, "gamma": TINY}
    yield nearly_attained(theorem, "3 unlike coins, bold stakes", model, [BOLD] * 3)


@checks("confidence_sequence")
def sequence_enumerated(theorem):
    """It holds whole, fails exactly when some prefix is rich, and is nearly attained."""
    laws = law("1/3 2/3", fractions("0 3/4")), *[coin("1/2")] * 3
    model = variables(*laws) | {"reals": grid("1/4 1/2 3/4 1"), "mu": HALF, "gamma": TINY}
    s, levels, [probability] = Fraction(3, 5), fractions("5/8 2/5 1/4"), model["Pr"]
    sides = theorem.holds(**model, s=s, alpha=Each(levels))

    def peak(x):
        return max(itertools.accumulate((1 + s * (1 - 2 * y) for y in x), operator.mul))

    assert sides == [(1 - a, probability(lambda x, a=a: a * peak(x) < 1)) for a in levels]
    yield enumerated("4 looks", sides)
    model |= variables(*[coin("1/2")] * 4) | {"s": BOLD}
    yield nearly_attained(theorem, "4 looks, a bold stake", model, [BOLD] * 2)


ONE_COIN = variables(coin("1/2")) | {"alpha": 0}
LIMIT = ONE_COIN | {"mu": HALF, "gamma": TINY}
OUTSIDE = [{"alpha": -TINY}, variables(law("1/2 1/2", [-TINY, 1])) | {"mean": True}]
OUTSIDE_LIMIT = [
    *OUTSIDE,
    variables(law("1/2 1/2", [0, 1 + TINY])) | {"mean": True},
    {"gamma": 0},
    {"mu": HALF + TINY},
]
EDGES = {
    "weighted_upper_limit": (
        LIMIT | {"s": vector(BOLD)},
        [{"s": vector(0)}],
        [*OUTSIDE_LIMIT, {"s": vector(1)}, {"s": vector(-TINY)}],
    ),
    "confidence_sequence": (
        LIMIT | {"s": BOLD},
        [{"s": 0}],
        [*OUTSIDE_LIMIT, {"s": 1}, {"s": -TINY}],
    ),
    "ville": (
        variables(law("1/2 1/2", [0, 2])) | {"alpha": 0, "top": 3},
        [{"top": 2}],
        [{"alpha": -TINY}, *(variables(law("1/2 1/2", x)) for x in ([-TINY, 2], [0, 2 + TINY]))],
    ),
}
"""A model at the edge of the hypotheses, changes that keep it inside, and changes that do not."""


@checks(*EDGES)
def stakes_end_where_intended(theorem):
    """Its hypotheses admit the cases at their edge, and none just beyond it."""
    inside, kept, beyond = EDGES[theorem.name]
    for change in {}, *kept:
        theorem.holds(**inside | change)
    assert [change for change in beyond if theorem.admits(**inside | change)] == []
    if theorem.name != "ville":
        assert theorem.below("G") == 1 - symbols("alpha")
        assert theorem.above("u") == 1 - symbols("gamma")


def digest(layers):
    """Of layers of units, each of which has a weight and a value in eighths."""

    def layer(units):
        counts = Counter(value for weight, value in units for _ in range(weight))
        atoms = tuple((v, v, n, v * n, v * n) for v, n in sorted(counts.items()))
        return Stratum(max(weight for weight, _ in units), counts.total(), Bins(8, atoms))

    return StratifiedSummary(tuple(map(layer, layers)))


@checks("weighted_upper_limit", "confidence_sequence")
def package_stakes_agree(theorem):
    """At each of the package's limits, its stake wins enough. Unless a layer mixes weights, no
    stake does a millionth lower. The shares of the stakes add up to at most one."""
    ratings, rare = [i * i % 7 for i in range(24)], [8] + [0] * 23
    if theorem.name == "confidence_sequence":
        fixed = stakes.for_any_time(Decimal(1))
        samples = [[[(1, y) for y in x[:t]]] for x in (ratings, rare) for t in (9, 24)]
    else:
        fixed = stakes.for_units(24)
        samples = [[[(3, y) for y in x[:6]], [(1, y) for y in x[6:]]] for x in (ratings, rare)]
        samples += [[[(2 + i % 2, y) for i, y in enumerate(ratings)]]]
    assert 0.95 < math.fsum(stake.share for stake in fixed) <= 1
    alpha = transcendental("exp", -3)
    for layers in samples:
        weights, eighths = zip(*itertools.chain(*layers), strict=True)
        x, parts = [Fraction(y, 8) for y in eighths], [Fraction(c, max(weights)) for c in weights]

        def wins(stake, u, x=x, parts=parts):
            s = [Fraction(stake.size) * part for part in parts]
            return Fraction(stake.share) * alpha * wealth(theorem, s, x, u) >= 1

        [limit] = stakes.staked_bounds([digest(layers)], fixed, max(weights), Decimal(3), 2)
        [named], bound = (
            [stake for stake in fixed if stake.size == limit.stake],
            Fraction(limit.bound),
        )
        assert wins(named, bound)
        mixed = any(len({weight for weight, _ in units}) > 1 for units in layers)
        assert any(wins(stake, bound - TINY**2) for stake in fixed) == mixed
