"""Every limit passes the kernel's test, none is below the exact one, and none is far above."""

import json
import math
import random
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np
import pytest
from bounds import gaffke_oracle
from bounds.kernel_tests import exact_gaffke, mp, passes
from scipy import stats

from riskproof.bounds import search
from riskproof.bounds.search import cheap_bounds, hoeffding_bounds
from riskproof.bounds.summaries import Binary, Bins, Moments, Ternary, Total
from riskproof.bounds.witnesses import HALF, TRIVIAL, Binomial, Exact

REFERENCES = json.loads((Path(__file__).parents[1] / "data/reference-duels.json").read_text())
SIZES = [1, 2, 7, 40, 1000, 10**4, 10**6, 10**9]
LEVELS = [1e-9, math.log(2), math.log(40), 25.0, math.log(1e300) + 1000 * math.log(2)]


def split(rng, total, parts):
    """Counts that are often 0, or tiny beside the others."""
    counts = []
    for _ in range(parts - 1):
        counts.append(rng.choice([int((total + 1) ** rng.random()) - 1, rng.randint(0, total)]))
        total -= counts[-1]
    return rng.sample([*counts, total], parts)


def random_bins(rng, m):
    scale, parts, bins = rng.choice([7, 10**9, 2 * 10**9]), rng.choice([1, 2, 3, 5, 12]), []
    centre, reach = rng.choice([0, scale // 2, scale]), rng.choice([5, 10**4, scale, scale])
    for count in split(rng, m, parts):
        low = rng.randint(max(centre - reach, 0), min(centre + reach, scale))
        high = min(low + rng.choice([0, 1, reach // 9]), scale)
        least = rng.randint(count * low, count * high)
        bins.append((low, high, count, least, least + rng.choice([0, 0, 1])))
    return Bins(scale, tuple(bins))


def random_moments(rng, m):
    sample = [(Fraction(rng.randint(-9, 9), 9), count) for count in split(rng, m, 3)]
    return Moments(*(sum(count * d**power for d, count in sample) for power in (1, 2, 3, 4)))


def random_summaries(rng, m, each):
    summaries = [Ternary(m, 0, 0), Ternary(0, m, 0), Ternary(0, 0, m), Binary(0, 0), Binary(m, m)]
    summaries += [Ternary(m - 1, 1, 0), Ternary(m - 1, 0, 1), Binary(1, 1), Binary(m - 1, m - 1)]
    for _ in range(each):
        k, total = split(rng, m, 2)[0], Fraction(split(rng, 1000 * m, 2)[0], 1000)
        summaries += [Binary(k, k), Total(total, total), random_moments(rng, m)]
        for summary in (Ternary(*split(rng, m, 3)), random_bins(rng, m)):
            summaries += [summary, summary.mirror(m)]
    return summaries


def test_every_limit_passes_the_kernels_test():
    rng, tests = random.Random(0), set()
    for m in SIZES:
        for level in LEVELS:
            summaries = random_summaries(rng, m, each=4)
            found = cheap_bounds(summaries, m, level, 1)
            found += hoeffding_bounds(summaries, m, Decimal(level), 1)
            for summary, limit in zip(summaries * 2, found, strict=True):
                assert summary.possible(m)
                assert passes(limit, summary, m, level), (summary, limit, m, level)
                tests.add(type(limit).__name__)
    assert tests >= {"Trivial", "Hoeffding", "Kl", "Binomial", "TwoLimits", "Bet", "SharpenedBet"}


def test_small_ternaries_pass_wherever_the_floors_fall():
    summaries = [Ternary(a, 24 - a - b, b) for a in range(25) for b in range(25 - a)]
    found = cheap_bounds(summaries, 24, 3.0, 1)
    assert all(passes(limit, s, 24, 3.0) for limit, s in zip(found, summaries, strict=True))
    assert Binomial(HALF) in found


def exact_bound(summary, level, margins, most_steps=10**5):
    [cheap] = cheap_bounds([summary], summary.ones + summary.halves + summary.zeros, level, margins)
    return search.exact_bound(summary, cheap, level, margins, most_steps)


@pytest.mark.parametrize("level", LEVELS)
def test_an_exact_limit_passes_and_a_slightly_lower_one_does_not(level):
    corners = [(0, 10**9, 0), (3, 10**9 - 8, 5), (0, 10**9 - 1500, 1500), (9, 0, 0), (0, 0, 9)]
    others = [(40, 900, 60), (60, 900, 40), (2, 0, 1100), (300, 2, 1), (1, 3, 2)]
    for summary in (Ternary(*counts) for counts in corners + others):
        m = summary.ones + summary.halves + summary.zeros
        limit, [cheap] = exact_bound(summary, level, 1), cheap_bounds([summary], m, level, 1)
        assert limit.bound <= cheap.bound
        assert passes(limit, summary, m, level), (summary, limit)
        if level > 1:
            mean = summary.total(m).most / m
            lower = Fraction(limit.bound) - (Fraction(limit.bound) - mean) / 5000
            assert lower == 1 or mp.log(exact_gaffke(summary, lower)) > -level, summary


def test_an_exact_limit_keeps_to_the_steps_allowed():
    for summary, steps in [(Ternary(50, 900, 50), 51), (Ternary(10, 900, 90), 90)]:
        limit = exact_bound(summary, 5.0, 1, most_steps=steps)
        assert isinstance(limit, Exact)
        assert limit.steps(summary) == steps
        assert [exact_bound(summary, 5.0, 1, steps - 1)] == cheap_bounds([summary], 1000, 5.0, 1)


def test_the_oracles_agree_with_the_recursion():
    for u in (Fraction(2, 5), Fraction(7, 10)):
        expected = float(gaffke_oracle.p_value([1 - u] * 3 + [Fraction(1, 2) - u] * 4 + [-u] * 9))
        assert float(exact_gaffke(Ternary(2, 4, 9), u)) == pytest.approx(expected, rel=1e-12)
        integrated = gaffke_oracle.log_gaffke([1, 0.5, 0], [2, 4, 9], float(u))
        assert integrated == pytest.approx(math.log(expected), abs=1e-8)


@pytest.mark.parametrize("case", REFERENCES)
def test_no_limit_is_below_the_reference(case):
    values, counts, reference = np.array(case["values"]), case["counts"], case["limit"]
    if values.min() < 0:
        values, reference = (1 + values) / 2, (1 + reference) / 2
    m, level, mean = sum(counts), -math.log(case["alpha"]), np.average(values, weights=counts)
    assert mean + gaffke_oracle.margin(values, counts, case["alpha"]) == pytest.approx(reference)
    atoms = zip(np.rint(1000 * values).astype(int).tolist(), counts, strict=True)
    summaries = [Bins(1000, tuple((x, x, n, x * n, x * n) for x, n in atoms))]
    if values.tolist() == [0, 0.5, 1]:
        summaries.append(Ternary(*reversed(counts)))
        exact = float(exact_bound(summaries[-1], level, 1).bound)
        assert reference - 1e-10 <= exact <= reference + 1e-4 * (reference - mean)
    for limit in cheap_bounds(summaries, m, level, 1):
        assert reference - 1e-10 <= limit.bound <= reference + 0.16 * (reference - mean)


@pytest.mark.parametrize("alpha", [0.025, 1e-3, 1e-9])
def test_limits_on_right_or_wrong_data_are_within_one_percent_of_exact(alpha):
    level = -math.log(alpha)
    for k, m in [(0, 10), (1, 10), (30, 100), (990, 1000), (5, 10**9), (10**8, 10**9)]:
        [limit] = cheap_bounds([Binary(k, k)], m, level, 2)
        exact = stats.beta.isf(alpha, k + 1, m - k) - k / m
        assert 1 <= (float(limit.bound) - k / m) / exact <= 1.01
    for counts in [(2500, 10**4, 2500), (4000, 0, 1000), (100, 10**8, 4900), (4, 50, 7)]:
        mean = np.average([1, 0.5, 0], weights=counts)
        margin = float(exact_bound(Ternary(*counts), level, 2).bound) - mean
        assert 1 <= margin / gaffke_oracle.margin([1, 0.5, 0], counts, alpha) <= 1.001


@pytest.mark.parametrize(("alpha", "allowed"), [(0.025, 1.16), (1e-3, 1.08), (1e-12, 1.08)])
def test_cheap_limits_on_many_disagreements_are_near_exact(alpha, allowed):
    for counts in [(3000, 10**5, 3000), (10**4, 0, 10**6), (10**8, 7 * 10**8, 2 * 10**8)]:
        [limit] = cheap_bounds([Ternary(*counts)], sum(counts), -math.log(alpha), 2)
        margin = float(limit.bound) - np.average([1, 0.5, 0], weights=counts)
        assert 1 <= margin / gaffke_oracle.margin([1, 0.5, 0], counts, alpha) <= allowed


def test_moments_do_as_well_as_a_wealth_averaged_over_stakes():
    rng = random.Random(1)
    for m in SIZES:
        stakes = 0.9 * 0.6 ** np.arange(max(2 * (m.bit_length() - 1) // 3 - 2, 0) + 1)
        weights = np.array([stakes, stakes**2 / 2, stakes**3 / 3, stakes**4 / (4 - 4 * stakes)])
        summaries = [random_moments(rng, m) for _ in range(30)]
        for summary, limit in zip(summaries, cheap_bounds(summaries, m, 5.0, 1), strict=True):
            assert limit.bound >= HALF
            if limit.bound > HALF:
                cost = np.array(msgspec.structs.astuple(summary)[:4], float) @ weights
                gain = -m * np.log1p(-stakes * float(2 * limit.bound - 1)) - cost
                assert np.exp(gain).mean() <= math.exp(5.0001)


def test_more_margins_never_give_a_lower_bound():
    summaries = random_summaries(random.Random(2), 1000, each=10)
    ladder = [cheap_bounds(summaries, 1000, 5.0, margins) for margins in (0, 10**4, 10**5)]
    for lower, higher in pairwise(ladder):
        assert all(a.bound <= b.bound for a, b in zip(lower, higher, strict=True))
        assert lower != higher


def test_a_limit_does_not_depend_on_its_company(monkeypatch):
    summaries = random_summaries(random.Random(3), 500, each=8) * 2
    alone = [float(cheap_bounds([summary], 500, 5.0, 1)[0].bound) for summary in summaries]
    monkeypatch.setattr("riskproof.bounds.search.CACHE_CELLS", 200)
    assert [float(x.bound) for x in cheap_bounds(summaries, 500, 5.0, 1)] == pytest.approx(alone)
    assert cheap_bounds([], 500, 5.0, 1) == []
    assert cheap_bounds([Total(499, 501)], 500, 5.0, 1) == [TRIVIAL]
