"""Precision, recall, specificity and F1, and the kinds of certificate for any criterion."""

import itertools
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import riskproof
from riskproof.bounds import covering
from riskproof.bounds.statistics import Difference, Loss
from riskproof.bounds.summaries import as_bins
from riskproof.samplings import sampling_of
from statements.models import fractions, grid, law, sample, support, unweighted
from statements.records import record
from statements.registry import checks, enumerated
from statements.symbolic import symbols
from statements.values import REALS, Each, Points

METRICS = "precision", "recall", "specificity", "f1"
ROWS = list(itertools.product([False, True], repeat=3))
"""A label, and two candidates' predictions."""
TIMES = [7, 1, 2, 3, 4, 2, 1, 9]
SAMPLE = [row for row, times in zip(ROWS, TIMES, strict=True) for _ in range(times)]
P = law(" ".join(f"{times}/{len(SAMPLE)}" for times in TIMES), ROWS)
Z = support(P)


def rate(theorem, metric, candidate):
    """Lean's rate of the first or the second candidate."""
    return theorem.library.call(f"Rate.{metric}", REALS, Z, lambda z: z[candidate], lambda z: z[0])


def compared(metric):
    """The package's comparison of the two candidates on the sample."""
    labels, first, second = (
        [int(value) for value in column] for column in zip(*SAMPLE, strict=True)
    )
    table = {"first": first, "second": second}
    return riskproof.compare(table, label=labels, metric=metric, baseline="first")


def values_of(digest):
    """The values that a digest of atoms describes, in ascending order."""
    [layer] = digest.strata
    histogram = as_bins(layer.summary, layer.examples)
    return [Fraction(low, histogram.scale) for low, _, n, _, _ in histogram.bins for _ in range(n)]


def just_covers(digest, exact):
    """Whether the digest's values are these, within 0 to 1 and rounded up by a billionth or two."""
    due = sorted(min(max(value, 0), 1) for value in exact)
    pairs = zip(values_of(digest), due, strict=True)
    return all(0 <= found - value <= Fraction(2, 10**9) for found, value in pairs)


@checks("metrics_are_rates")
def rates_on_small_laws(theorem):
    """It holds whole for every classifier on three points, even one that has no precision."""
    three = law("1/2 1/3 1/6")
    assert len(theorem.holds(Z=support(three), P=three)) == 64


@checks("metrics_are_rates")
def package_observes_these_rates(theorem):
    """What the package observes is Lean's value under the sample's own law."""
    for metric in METRICS:
        result = compared(metric)
        value = theorem.library.call("Rate.value", REALS, Z, rate(theorem, metric, 2), P)
        assert sampling_of(result).observed(result.candidates[0]) == value


@checks("rate_statistics")
def statistics_on_a_grid(theorem):
    """It holds whole for each metric on every sort of row."""
    ends = Each(fractions("0 1/3 1"))
    for metric in METRICS:
        rates = {"r1": rate(theorem, metric, 1), "r2": rate(theorem, metric, 2)}
        theorem.holds(Z=Z, **rates, u=Each(fractions("-1/4 1/2")), t1=ends, t2=ends)


@checks("rate_statistics")
def package_digests_cover_them(theorem):
    """The digests that the package gives the kernel are Lean's statistics, rounded up."""
    call, ends = theorem.library.call, [Decimal("0"), Decimal("0.3"), Decimal("0.95")]
    for metric in "precision", "f1":
        result = compared(metric)
        sampling, [candidate] = sampling_of(result), result.candidates
        first, second = rate(theorem, metric, 1), rate(theorem, metric, 2)
        filled = [call("Rate.filled", REALS, Z, second, Fraction(3, 10), z) for z in SAMPLE]
        own = sampling.summarize(candidate.histogram, Loss)
        assert just_covers(covering.filled(own, Decimal("0.3")), filled)
        gap = sampling.summarize(candidate.differences, Difference)
        for bound in map(Decimal, ("0.1", "0.45", "0.5", "0.8")):
            u, found = 2 * Fraction(bound) - 1, covering.contrasts(gap, bound, ends)
            for digest, stretch in zip(found, itertools.pairwise(map(Fraction, ends)), strict=True):
                ceilings = [
                    max(call("Rate.ceiling", REALS, Z, first, second, u, t, z) for t in stretch)
                    for z in SAMPLE
                ]
                assert just_covers(digest, ceilings)


@checks("rate_statistics")
def package_pairs_the_same_units(theorem):
    """For recall and specificity, the package's one rate for a gap is Lean's."""
    for metric in "recall", "specificity":
        result = compared(metric)
        gap = sampling_of(result).summarize(result.candidates[0].differences, Difference)
        rates = rate(theorem, metric, 1), rate(theorem, metric, 2)
        miss, hit, *_ = theorem.library.call("Rate.versus", REALS, Z, *rates)
        [cells] = gap.cells
        found = {tuple(Fraction(v, gap.scale) for v in cell.most): cell.units for cell in cells}
        assert found == Counter((miss(z), hit(z)) for z in SAMPLE)


@checks("criterion_selection_sound", "criterion_comparison_sound", "criterion_ranking_sound")
def good_events_of_f1_enumerated(theorem):
    """Over every sample of six rows, the good event for two F1 scores is as likely as it says, and
    it can fail."""
    assert theorem.below("G") == 1 - symbols("toReal")
    kind = theorem.name.split("_")[1].title()
    plan = {"sampling": ".independent", "delta": "0.99", "tried": 2}
    plan |= {"paired": kind == "Ranking", "complete": True, "eta": 0, "excessRisk": 1}
    rows = law("1/2 1/2", [(True, True, False), (True, False, True)])
    criterion = theorem.library.call(
        "Criterion.ofRates", REALS, Z, Points([1, 2]), False, lambda h: rate(theorem, "f1", h)
    )
    model = sample(rows, 6) | {"Z": support(rows), "weight": unweighted, "loss": criterion}
    model |= {"H": [1, 2], "baseline": 1, "rivals": [2], "reals": grid("1/4 1/2 3/4")}
    certificate = record(f"General{kind}.Certificate", **plan, candidates=[])
    assert theorem.function(theorem.conclusion[2])(**model, c=certificate)
    yield enumerated("m = 6, two F1 scores", [theorem.library.interpreter.last_inequality])


@checks("worked_f1")
def worked_contrast_is_the_packages(theorem):
    """On that sample the package finds the same ranks, and the same digest of the one stretch."""
    table, ones = {"always": [1] * 20, "never": [0] * 20}, [1] * 20
    result = riskproof.rank(table, label=ones, metric="f1")
    assert [(c.best_rank, c.worst_rank) for c in result.candidates] == [(1, 1), (2, 2)]
    gap = sampling_of(result).summarize(result.candidates[0].wins[0].differences, Difference)
    [digest] = covering.contrasts(gap, Decimal("0.5"), [Decimal(0), Decimal(1)])
    assert just_covers(digest, [Fraction(1, 2)] * 20)
