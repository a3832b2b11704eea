"""The test of a ratio, and the risk per example of clusters."""

import itertools
from fractions import Fraction

import riskproof
from statements.checks.duel import HALF, MEANS, TINY
from statements.checks.questions import twenty
from statements.models import coordinates, fractions, grid, independent, law, sample, support
from statements.records import field, fraction
from statements.registry import checks, enumerated
from statements.symbolic import number, symbols
from statements.values import REALS, Each, expect, vector

CLUSTERS = {"a": vector(0, 1), "b": vector(HALF, 1)}
"""One right example or two wrong ones, over a cap of two. Under a fair coin the ratio is 2/3."""
COIN = law("1/2 1/2")


def unit_lists(*units):
    """Every list of up to three of these units (a, b), up to order."""
    pairs = [tuple(fractions(unit)) for unit in units]
    choices = itertools.combinations_with_replacement
    return Each(list(x) for n in range(4) for x in choices(pairs, n))


def p_value(theorem, x, u):
    return theorem.library.call("ratioPValue", REALS, x, Fraction(u))


def ratio(P, a, b):
    return Fraction(expect(P, a), expect(P, b))


@checks("ratioPValue_characterization")
def ratio_p_value_on_lists(theorem):
    """It holds whole on short lists."""
    theorem.holds(x=unit_lists("0 0", "0 1/2", "1/4 1/3", "1 1"), u=MEANS)


@checks("ratio_of_rows")
def empty_units_drop_out(theorem):
    """It holds whole on short lists, and fails once a whole may be a fraction."""
    theorem.holds(x=unit_lists("0 0", "0 1", "1/3 1", "1 1", "0 1/2"), u=MEANS)
    assert theorem.is_refuted(x=[(0, HALF)], u=HALF, binary=True)


@checks("ratio_upper_limit")
def ratio_limit_enumerated(theorem):
    """It holds whole over every sample, for precision and for clusters of three sizes."""
    assert theorem.below("G") == 1 - symbols("alpha")
    assert theorem.above("u") == 1 - symbols("gamma")
    P, levels = law("1/4 1/4 1/2"), Each(fractions("1/64 1/10 1/2"))
    for name, parts, wholes in (
        ("precision", "0 0 1", "0 1 1"),
        ("clusters", "0 1/4 3/4", "1/4 1/2 1"),
    ):
        a, b = vector(*fractions(parts)), vector(*fractions(wholes))
        model = sample(P, 6) | {"Z": support(P), "a": a, "b": b, "gamma": Fraction(1, 8)}
        reals = grid(f"1/4 1/2 {ratio(P, a, b)} 7/8 1")
        yield enumerated(f"m = 6, {name}", theorem.holds(**model, alpha=levels, reals=reals))


@checks("ratio_upper_limit")
def ratio_limit_is_attained(theorem):
    """On clusters of two kinds its chance of failure is just the level, at every level that the
    p-value takes. So no smaller p-value, and no smaller limit, is valid."""
    m, truth = 4, Fraction(2, 3)
    units = [(CLUSTERS["a"](z), CLUSTERS["b"](z)) for z in (0, 1)]
    levels = [p_value(theorem, [units[1]] * k + [units[0]] * (m - k), truth) for k in range(m)]
    model = sample(COIN, m) | CLUSTERS | {"Z": support(COIN), "gamma": TINY}
    sides = theorem.holds(**model, alpha=Each(levels), reals=grid("1/2 2/3 3/4"))
    assert sides == [(1 - level, 1 - level) for level in levels]


@checks("ratio_upper_limit")
def ratio_needs_its_cap(theorem):
    """It fails if a whole may exceed one, as for a rare cluster that is larger than the cap."""
    P = law("9/10 1/10")
    model = sample(P, 4) | {"Z": support(P), "a": vector(0, 9), "b": vector(1, 9), "gamma": TINY}
    model |= {"alpha": Fraction(1, 16), "reals": grid("1/2")}
    assert not theorem.admits(**model)
    assert theorem.is_refuted(**model, part=True, whole=True)


@checks("ratio_upper_limit")
def package_ratio_limits_agree(theorem):
    """Both ends of the interval of `certify(cluster_size=…)` have a small enough p-value, and a
    margin that is 30% narrower would not."""
    cap, alpha = 8, Fraction(1, 40)
    sizes = [1 + i * i % cap for i in range(10)] + [7, 8] * 5
    errors = [i % 4 * size // 4 for i, size in enumerate(sizes)]
    clusters = [f"#{i}" for i, size in enumerate(sizes) for _ in range(size)]
    losses = [j < k for k, size in zip(errors, sizes, strict=True) for j in range(size)]
    winner = riskproof.certify(
        {"a": losses}, losses=True, cluster=clusters, cluster_size=cap
    ).winner
    successes = [size - k for k, size in zip(errors, sizes, strict=True)]
    for parts, bound in (errors, Fraction(winner.upper)), (successes, 1 - Fraction(winner.lower)):
        x = [(Fraction(a, cap), Fraction(b, cap)) for a, b in zip(parts, sizes, strict=True)]
        observed = Fraction(sum(parts), sum(sizes))
        narrower = observed + (bound - observed) * Fraction(7, 10)
        assert p_value(theorem, x, bound) <= alpha < p_value(theorem, x, narrower)


@checks("ratio_confidence_sequence")
def ratio_sequence_enumerated(theorem):
    """It holds whole, fails exactly when some prefix is rich, and is nearly attained."""
    Pr = independent(*[COIN] * 4)
    model = {"Omega": support(Pr), "Z": support(COIN), "Pr": Pr, "P": COIN, "m": 4, "gamma": TINY}
    model |= CLUSTERS | {"S": coordinates, "reals": grid("1/2 2/3 3/4 1")}
    s, levels, [probability] = Fraction(3, 5), fractions("5/8 2/5 1/4"), Pr
    sides = theorem.holds(**model, s=s, alpha=Each(levels))

    def peak(draw):
        """At the true ratio, a small cluster wins the stake and a large one loses it."""
        return max(itertools.accumulate((1 - s if z else 1 + s for z in draw), Fraction.__mul__))

    assert sides == [(1 - a, probability(lambda x, a=a: a * peak(x) < 1)) for a in levels]
    yield enumerated("4 looks", sides)
    bold = Fraction(99, 100)
    slack = enumerated(
        "4 looks, a bold stake", theorem.holds(**model, s=bold, alpha=(1 + bold) ** -2)
    )
    assert slack.found > 0.95 * slack.allowed
    yield slack


@checks("ratio_upper_limit", "ratio_confidence_sequence")
def ratios_end_where_intended(theorem):
    """Its hypotheses admit 0 ≤ a ≤ b ≤ 1 with E b > 0, and nothing just beyond."""
    inside = sample(COIN, 1) | {"Z": support(COIN), "a": vector(0, 1), "b": vector(0, 1)}
    inside |= {"alpha": 0, "gamma": TINY}
    beyond = [
        {"a": vector(-TINY, 1)},
        {"a": vector(TINY, 1)},
        {"b": vector(0, 1 + TINY)},
        {"a": vector(0, 0), "b": vector(0, 0)},
        {"alpha": -TINY},
        {"gamma": 0},
    ]
    if theorem.name == "ratio_confidence_sequence":
        inside["s"] = 1 - TINY
        beyond += [{"s": 1}, {"s": -TINY}]
    theorem.holds(**inside)
    assert [change for change in beyond if theorem.admits(**inside | change)] == []


@checks("clusters_risk_per_example")
def clusters_weigh_by_size(theorem):
    """It holds whole, and admits only the size-biased law and a cap on every size."""
    Q, biased = law("1/2 1/4 1/4"), law("1/4 1/4 1/2")
    Pr = independent(Q, Q)
    model = {"Omega": support(Pr), "Z": support(Q), "Pr": Pr, "m": 2, "S": coordinates, "Q": Q}
    model |= {"size": vector(1, 2, 4), "f": vector(0, HALF, 1), "cap": 4, "P": biased}
    theorem.holds(**model)
    assert not theorem.admits(**model | {"cap": 3})
    assert not theorem.admits(**model | {"P": Q})
    assert theorem.is_refuted(**model | {"P": Q, "biased": True})


@checks("worked_ratio")
def worked_ratio_numbers(theorem):
    """Its ratio is not the mean over clusters, and its p-value is the chance of its sample."""
    a, b = (theorem.library.call(f"Example.cluster{name}", REALS) for name in ("Errors", "Size"))
    coin = law("1/2 1/2", [False, True])
    truth = ratio(coin, a, b)
    assert (
        number(theorem.about("expect").rhs) == truth != expect(coin, lambda z: Fraction(a(z), b(z)))
    )
    level = p_value(theorem, [(a(False), b(False))] * 2, truth)
    assert number(theorem.above("ratioPValue")) == number(theorem.above("Pr")) == level == HALF**2


@checks("worked_clusters")
def worked_cluster_gains(theorem):
    """Each certificate needs as many large clusters as it says, and claims what it says."""
    call = theorem.library.call
    for name, needed, gain in ("sizedGain", 20, "0.62"), ("sizedAnytimeGain", 15, "0.52"):
        c, rest = call(f"Example.{name}"), (False, [True], call("Example.sizes"), lambda _: True)
        assert twenty(theorem, "Comparison", c, needed, *rest)
        assert not twenty(theorem, "Comparison", c, needed - 1, *rest)
        assert fraction(field(field(c, "candidates")[0], "lower")) == 1 + Fraction(gain)
