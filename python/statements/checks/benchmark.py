"""A fixed benchmark: Ville's inequality for a tree, the thinned limit, and its certificates."""

from decimal import Decimal
from fractions import Fraction

import numpy as np

from riskproof.bounds import thinning
from riskproof.common.validation import BILLION, ROUNDS
from statements.models import coordinates, fractions, grid, independent, law, support, table
from statements.records import field, record
from statements.registry import checks, enumerated
from statements.terms import rewritten
from statements.values import Data, Each, Points, transcendental, vector

HALF, TINY = Fraction(1, 2), Fraction(1, 1000)


def lottery(masses, outcomes):
    """A `Lottery` of one draw."""
    weights = Data("RiskProof.Weights.mk", vector(*fractions(masses)))
    leaves = vector(*(Data("RiskProof.Lottery.pure", outcome) for outcome in outcomes))
    return Data("RiskProof.Lottery.draw", len(outcomes), weights, leaves)


@checks("ville_tree")
def ville_on_a_ruin_walk(theorem):
    """It holds whole for a fair walk between 0 and 4, whose step depends on where it is. The bold
    walk attains it, and a walk that drifts upward breaks it."""

    def walk(masses, stake):
        return lambda s: lottery(masses, [s - stake(s), s + stake(s)])

    def timid(s):
        return min(s, 4 - s, 1)

    model = {"sigma": Points(range(5)), "wealth": lambda s: Fraction(s, 4), "n": 4}
    sides = theorem.holds(**model, step=walk("1/2 1/2", timid), s=Each([1, 2, 3]))
    yield enumerated("4 steps of a fair walk", sides, tail=True)
    bold = theorem.holds(**model, step=walk("1/2 1/2", lambda s: min(s, 4 - s)))
    assert bold == [(Fraction(s, 4), Fraction(s, 4)) for s in range(5)]
    drifting = model | {"step": walk("1/5 4/5", timid)}
    assert not theorem.admits(**drifting) and theorem.is_refuted(**drifting, fair=True)


def rounds(masses, examples):
    """Independent rounds with these chances, as the variables of a theorem."""
    chances = fractions(masses)
    Pr = independent(*[law(masses)] * examples)
    model = {"Omega": support(Pr), "Pr": Pr, "J": coordinates, "independent": True}
    return model | {"N": examples, "R": len(chances) - 1, "t": lambda r: sum(chances[: r + 1])}


@checks("thinned_upper_limit")
def thinned_enumerated(theorem):
    """It holds whole over three rounds, and is nearly attained when an empty sample misleads. It
    fails if the examples all share one round."""
    model = rounds("1/2 1/4 1/4", 4) | {"d": vector(1, 1, -1, -HALF), "rate": Fraction(3, 5)}
    sides = theorem.holds(**model, alpha=Each(fractions("1/10 1/4 1/2")))
    yield enumerated("4 examples, 3 rounds", sides)

    rate = Fraction(69, 100)
    model = rounds("1/2 1/2", 3) | {"d": lambda _: 1, "rate": rate}
    model["alpha"] = transcendental("exp", -3 * rate) + TINY
    slack = enumerated("3 examples, an empty first round", theorem.holds(**model))
    assert slack.found > 0.95 * slack.allowed
    yield slack
    assert theorem.is_refuted(**model | {"J": lambda _: coordinates(0)})


@checks("thinned_upper_limit")
def thinned_ends_where_intended(theorem):
    """Its hypotheses admit the cases at their edge, and none just beyond it."""
    inside = rounds("1/2 1/2", 1) | {"d": vector(1), "rate": TINY, "alpha": TINY}
    theorem.holds(**inside)
    beyond = [{"d": vector(1 + TINY)}, {"rate": 0}, {"alpha": 0}, {"t": lambda _: 1}]
    assert [change for change in beyond if theorem.admits(**inside | change)] == []


@checks("thinned_upper_limit")
def package_limit_agrees(theorem):
    """The package's limit is the theorem's at the best of its rates, and a little higher."""
    d, examples, level = fractions("1 1/4 0 0 -1/2 -1 -1 -1"), 100, 3
    bins = thinning.histogram(np.array([int(each * BILLION) for each in d]))
    for share in Fraction(1, 4), Fraction(3, 5):
        found = thinning.Test(examples, Decimal(level), 1).upper_bound(
            bins, int(share * ROUNDS) - 1
        )
        limits = []
        for rate in map(Fraction, thinning.rates(examples)):
            if 1 - transcendental("exp", -rate) < share:
                factors = (1 - (1 - transcendental("exp", -rate * each)) / share for each in d)
                gain = sum(transcendental("log", factor) for factor in factors)
                limits.append((level - gain) / (rate * examples))
        assert min(limits) < found.bound < min(limits) + TINY / 10


def worse_wins(examples, gap="0"):
    """It selects candidate 1, which alone was right on the first round's so many examples."""
    plan = {"examples": 5, "tried": 2, "delta": "0.12", "lastRound": 1, "rates": "[0.69]"}
    candidates = f"[⟨.sampled 0 0 2 [⟨0, 0, {examples}, 0, 0⟩]⟩, ⟨.counted 0⟩]"
    return record("Benchmark.Certificate", **plan, selected=1, gap=gap, candidates=candidates)


@checks("benchmark_sound")
def one_event_covers_every_certificate(theorem):
    """It holds whole of the certificate that two lucky examples allow. It fails once those for
    fewer are taken as accepted too, unless their gap covers the truth."""

    def among_these(term):
        match term:
            case ["all", c, _, ["all", _, _, ["implies", _, _, ["implies", _, _, rest]]]]:
                return ["all", c, ["var", "accepted#1000"], rest]

    claim = theorem.function(rewritten(theorem.conclusion, among_these), "accepted#1000")
    Pr = independent(*[law("1/2 1/2")] * 5)
    model = {"Omega": support(Pr), "Pr": Pr, "J": coordinates, "reals": grid("0 1")}
    model |= {"plan": field(worse_wins(2), "toPlan"), "loss": table("1 1 0 0 0", "0 0 1 1 1")}
    assert claim(**model, accepted=[worse_wins(2)])
    yield enumerated("5 examples, 2 rounds", [theorem.library.interpreter.last_inequality])
    assert not claim(**model, accepted=[worse_wins(n) for n in range(3)])
    assert claim(**model, accepted=[worse_wins(n, gap="0.2") for n in range(3)])
