"""The fallback procedure, and what a certificate of thresholds claims."""

import itertools
from fractions import Fraction

from statements.models import fractions, grid, law, sample, support
from statements.records import decimal
from statements.registry import checks, enumerated
from statements.symbolic import symbols
from statements.terms import NAMESPACE
from statements.values import Data, Each, Law, vector

EXAMPLES = [(score, label) for score in range(3) for label in (False, True)]
SCORE = vector(*(score for score, _ in EXAMPLES))
POSITIVE = vector(*(label for _, label in EXAMPLES))
DIPPING = law("1/8 1/8 0 1/4 1/4 1/4")
"""Precision is 5/8, 2/3 and 1/2 at the thresholds 0, 1 and 2. Recall is 1, 4/5 and 2/5."""


def new(constructor, *fields):
    return Data(f"{NAMESPACE}Thresholds.{constructor}", *fields)


def plan(metric, target, anchors, delta, tried=1):
    """One requirement on the thresholds 0, 1 and 2."""
    weights = [new("Anchor.mk", *anchor) for anchor in anchors.items()]
    requirement = new("Requirement.mk", new(f"Metric.{metric}"), decimal(target), weights)
    return new("Plan.mk", decimal(delta), tried, 2, [requirement])


def drawn(P, m):
    return sample(P, m) | {"Z": support(P), "positive": POSITIVE}


@checks("fallback_procedure")
def fallback_attains_its_bound(theorem):
    """It holds whole for every pattern of false claims, with p-values that are small on different
    outcomes. It attains its bound, and fails of p-values that are not valid."""
    Pr = Law((point, Fraction(1, 8)) for point in range(8))
    model = {"Omega": support(Pr), "Pr": Pr, "n": 3, "reals": grid("0 1/8 1/4 3/8 1/2 1")}
    model["spent"] = lambda k: Fraction(min(k, 3), 8)

    def uniform(k):
        return lambda point: Fraction((point - 2 * k) % 8 + 1, 8)

    def too_small(k):
        return lambda point: uniform(k)(point) / 2

    patterns = itertools.product([False, True], repeat=3)
    claims = Each(vector(*pattern, True, True) for pattern in patterns)
    sides = theorem.holds(**model, p=uniform, claim=claims)
    assert any(bound == chance for bound, chance in sides)
    assert not theorem.admits(**model, p=too_small, claim=lambda _: False)
    assert theorem.is_refuted(**model, p=too_small, claim=lambda _: False, valid=True)
    yield enumerated("three claims", sides)


@checks("recall_threshold")
def recall_spends_all_of_alpha(theorem):
    """It holds whole over every sample. If all examples are positive, it attains its bound."""
    assert theorem.below("G") == 1 - symbols("alpha")
    levels, shares = Each(fractions("1/16 5/16")), Each(fractions("1/5 1/2"))
    model = {"score": SCORE, "n": 4, "alpha": levels, "u": shares}
    yield enumerated("m = 4", theorem.holds(**drawn(DIPPING, 4), **model))
    only_positive = law("1/4 1/4 1/2", [1, 3, 5])
    sides = theorem.holds(**drawn(only_positive, 4), **model)
    assert any(bound == chance for bound, chance in sides)


def _parts(theorem):
    """Those of `likely ∧ ∀ s, good → ∀ listed, counts → claims`, as functions of a model."""
    _, _, likely, (_, s, _, (_, _, good, (_, listed, _, (_, _, counts, claims)))) = (
        theorem.conclusion
    )
    return [theorem.function(part, s, listed) for part in (likely, good, counts, claims)]


@checks("thresholds_sound")
def good_event_of_thresholds_is_likely(theorem):
    """Over every sample, the good event is likely enough where precision is not monotone, and where
    recall is just short. It can fail."""
    assert theorem.below("G") == 1 - symbols("toReal")
    likely, *_ = _parts(theorem)
    for metric, target, anchors in (
        ("precision", "0.63", {2: 1, 1: 1}),
        ("recall", "0.81", {0: 1}),
    ):
        c = new("Certificate.mk", plan(metric, target, anchors, "0.6"), [])
        assert likely(**drawn(DIPPING, 4), c=c, scorers=[SCORE])
        yield enumerated(f"m = 4, {metric}", [theorem.library.interpreter.last_inequality])


@checks("thresholds_sound")
def counts_and_claims_of_thresholds(theorem):
    """The counts are those of `score ≥ threshold`. The claims are true just where the metric meets
    its target, of the chosen threshold as of those that passed."""
    *_, counts, claims = _parts(theorem)
    model = drawn(DIPPING, 4) | {"scorers": [SCORE], "listed": lambda _: SCORE}
    model["s"] = vector(0, 3, 4, 5)

    def certificate(metric, target, chosen, passed):
        candidate = new("Candidate.mk", chosen, passed)
        return new("Certificate.mk", plan(metric, target, {2: 1}, "0.5"), [candidate])

    for cells, is_true in (((2, 1, 0, 1), True), ((1, 1, 1, 1), False)):
        stretch = new("Stretch.mk", new("Cut.mk", 1, *cells), new("Cut.mk", 2, 1, 1, 1, 1))
        c = certificate("precision", "0.5", [], [new("Range.mk", 1, 2, [[stretch]])])
        assert counts(**model, c=c) == is_true
    at_one = {"precision": 666, "recall": 800, "specificity": 333, "accuracy": 625, "f1": 727}
    for metric, thousandths in at_one.items():
        for claim in (([1], []), ([], [new("Range.mk", 1, 1, [])])):
            met, unmet = Fraction(thousandths, 1000), Fraction(thousandths + 1, 1000)
            assert claims(**model, c=certificate(metric, met, *claim))
            assert not claims(**model, c=certificate(metric, unmet, *claim))


@checks("thresholds_sound", "thresholds_plan_sound")
def thresholds_count_every_scorer(theorem):
    """It admits as many scorers as were tried, and no more."""
    assert theorem.below("G") == 1 - symbols("toReal")
    own = plan("recall", "0.5", {0: 1}, "0.5", tried=2)
    model = drawn(DIPPING, 1) | {"plan": own}
    if theorem.name == "thresholds_sound":
        del model["plan"]
        model |= {"c": new("Certificate.mk", own, []), "witness": None, "accepted": True}
    assert theorem.admits(**model, scorers=[SCORE] * 2)
    assert not theorem.admits(**model, scorers=[SCORE] * 3)
