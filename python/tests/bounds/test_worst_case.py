"""The exact test of a histogram: near the sample's own limit, and at the kernel's."""

import json
import math
import random
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from batches import misjudged, refuted
from bounds import gaffke_oracle
from msgspec.structs import replace

import riskproof
from riskproof.bounds import search, worst_case
from riskproof.bounds.summaries import Bins
from riskproof.bounds.witnesses import MAX_STEPS, TRIVIAL, WorstCase
from riskproof.kinds import kind_of
from riskproof.lean import source

REFERENCES = json.loads((Path(__file__).parents[1] / "data/reference-duels.json").read_text())
SCORES = {
    "uniform": lambda rng, m: rng.random(m),
    "skewed": lambda rng, m: rng.beta(0.3, 4, m),
    "graded": lambda rng, m: rng.integers(0, 5, m) / 4,
    "tiny": lambda rng, m: rng.normal(0.02, 0.002, m),
    "outlier": lambda rng, m: np.append(rng.normal(0.05, 0.01, m - 1), 1),
}


def exact_bound(summary, level, most_steps=MAX_STEPS):
    examples = sum(b[2] for b in summary.bins)
    [cheap] = search.cheap_bounds([summary], examples, level, 1)
    return search.exact_bound(summary, cheap, level, 1, most_steps)


def binned(values, scale, width):
    cells = {}
    for value in sorted(values):
        cells.setdefault(value // width, []).append(value)
    return Bins(scale, tuple((v[0], v[-1], len(v), sum(v), sum(v)) for v in cells.values()))


def test_the_p_value_is_the_recursions():
    rng = random.Random(0)
    for _ in range(100):
        entries = [rng.randint(-9, 9) * 10 ** rng.randint(0, 9) for _ in range(rng.randint(0, 9))]
        expected = float(gaffke_oracle.p_value(entries))
        assert worst_case.p_value(np.array(entries, float)) == pytest.approx(
            expected, rel=1e-12, abs=0
        )


@pytest.mark.parametrize("scores", SCORES)
@pytest.mark.parametrize("examples", [8, 60, 500])
def test_an_interval_is_within_three_percent_of_exact(scores, examples):
    values = SCORES[scores](np.random.default_rng(0), examples).round(6)
    winner = riskproof.certify(values[:, None], losses=True).winner
    for side, end in [(values, float(winner.upper)), (1 - values, 1 - float(winner.lower))]:
        exact = gaffke_oracle.margin(side, np.ones(examples), 0.025)
        assert 1 <= (end - side.mean()) / exact <= 1.03


def test_a_gain_is_within_three_percent_of_exact():
    old, new = np.random.default_rng(0).random((2, 300)).round(6)
    [gain] = riskproof.compare({"old": old, "new": new}, baseline="old", losses=True).candidates
    for side, end in [(old - new, gain.gain_upper), (new - old, -gain.gain_lower)]:
        exact = 2 * gaffke_oracle.margin((1 + side) / 2, np.ones(300), 0.025)
        assert 1 <= (float(end) - side.mean()) / exact <= 1.03


def test_rank_orders_a_pair_that_only_the_exact_test_does():
    noise = np.random.default_rng(0).uniform(-0.4, 0.4, 100)
    noise -= noise.mean()
    needed = 2 * gaffke_oracle.margin((1 + noise) / 2, np.ones(100), 0.025)
    tables = [np.c_[np.full(100, 0.45), 0.45 + share * needed - noise] for share in (0.97, 1.04)]
    short, enough = (riskproof.rank(table.round(6), losses=True) for table in tables)
    assert [c.worst_rank for c in short.candidates] == [2, 2]
    assert [c.worst_rank for c in enough.candidates] == [1, 2]
    assert isinstance(enough.witness[0].wins[0].limit, WorstCase)
    searched = kind_of(enough).checks().searched(replace(enough, witness=None))
    assert not misjudged([enough, searched], True)


@pytest.mark.parametrize("case", [case for case in REFERENCES if sum(case["counts"]) <= 500])
def test_few_distinct_values_get_the_reference_limit(case):
    values, counts, reference = np.array(case["values"]), case["counts"], case["limit"]
    if values.min() < 0:
        values, reference = (1 + values) / 2, (1 + reference) / 2
    atoms = zip(np.rint(1000 * values).astype(int).tolist(), counts, strict=True)
    summary = Bins(1000, tuple((x, x, n, x * n, x * n) for x, n in atoms))
    bound = float(exact_bound(summary, -math.log(case["alpha"])).bound)
    margin = reference - np.average(values, weights=counts)
    assert reference - 1e-10 <= bound <= reference + 0.01 * margin


def test_a_limit_keeps_to_the_steps_allowed():
    summary = binned(range(100), 100, 10)
    limit = exact_bound(summary, 4.0)
    assert exact_bound(summary, 4.0, limit.steps(summary)) == limit
    assert not isinstance(exact_bound(summary, 4.0, limit.steps(summary) - 10), WorstCase)


def test_a_large_sample_is_not_searched_though_it_lies_at_the_known_bound(monkeypatch):
    monkeypatch.delattr(worst_case, "_least_passing")
    summary = Bins(1, ((0, 0, 3, 0, 0), (1, 1, 10**9, 10**9, 10**9)))
    assert search.exact_bound(summary, TRIVIAL, 500.0, 1, MAX_STEPS) == TRIVIAL


def test_a_witness_that_would_take_the_kernel_too_long_is_not_used():
    result = riskproof.certify(np.random.default_rng(0).random((2000, 1)), losses=True)
    [limits], is_witnessed = result.witness, kind_of(result).checks().is_witnessed
    assert is_witnessed(result)
    for end in ("risk", "success"):
        slow = replace(limits, **{end: WorstCase(Decimal("0.52"), 0, 0)})
        assert not is_witnessed(replace(result, witness=(slow,)))


def claim(limit, summary, level, verdict):
    examples = sum(b[2] for b in summary.bins)
    test = f"({source.upper_bound(limit, 0)} : Limit).test"
    arguments = f"{level} {examples} {limit.bound:f} ({source.summary(summary, examples)})"
    return f"{test}.passes {arguments} = {source.boolean(verdict)}"


def test_the_kernel_accepts_each_limit_and_no_slightly_tighter_one():
    rng, claims, ceilings = random.Random(0), [], set()
    for _ in range(60):
        examples, level = rng.choice([3, 10, 25]), rng.choice([0.8, 1.5, 3.7, 12.0])
        power = rng.choice([0.1, 1, 4])
        values = [int(999 * rng.random() ** power) for _ in range(examples)]
        summary = binned(values, 1000, rng.choice([1, 150, 400]))
        limit = exact_bound(summary, level)
        if isinstance(limit, WorstCase):
            entries = [Fraction(v, 1000) - Fraction(limit.bound) for v in (*values, 1000)]
            assert gaffke_oracle.p_value(entries) <= math.exp(-level)
            margin = limit.bound - Decimal(sum(values)) / (1000 * examples)
            tighter = replace(limit, bound=round(limit.bound - margin / 100, 20))
            claims += [claim(limit, summary, level, True), claim(tighter, summary, level, False)]
            ceilings.add(limit.ceiling < max(b[1] * (b[0] < b[1]) for b in summary.bins))
    assert ceilings == {False, True}
    assert not refuted(claims)


def test_the_kernel_spreads_a_bin_only_where_that_is_the_worst_case():
    summary, level = Bins(10, ((2, 8, 4, 20, 20),)), 0.01
    assert WorstCase(TRIVIAL.bound, 2, 8).least_bound(summary) == Fraction(44, 60)
    cases = [("0.74", 2, True), ("0.73", 2, False), ("0.74", 3, False), ("0.74", 0, False)]
    claims = [claim(WorstCase(Decimal(u), floor, 8), summary, level, ok) for u, floor, ok in cases]
    assert not refuted(claims)
