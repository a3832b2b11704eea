"""The exact and kl intervals, against values computed independently."""

import json
import math
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

import riskproof

REFERENCE = json.loads((Path(__file__).parents[1] / "data/reference-intervals.json").read_text())


def interval(examples, errors, method="exact", **options):
    winner = riskproof.bound(examples=examples, errors=errors, method=method, **options).winner
    return Fraction(winner.lower), Fraction(winner.upper)


def assert_outward_and_tight(found, true, digits=29):
    (lower, upper), (least, most) = found, map(Fraction, true)
    assert lower <= least * (1 + Fraction(1, 10**digits))
    assert upper >= most * (1 - Fraction(1, 10**digits))
    assert (least - lower) + (upper - most) <= (most - least) / 1000


@pytest.mark.parametrize("method", ["exact", "kl"])
@pytest.mark.parametrize("case", REFERENCE, ids=range(len(REFERENCE)))
def test_reference_intervals(case, method):
    found = interval(case["m"], case["errors"], method, tried=case["k"], delta=case["delta"])
    assert_outward_and_tight(found, case[method])


@pytest.mark.parametrize(
    ("errors", "examples", "delta", "lower", "upper"),
    [
        (0, 18, "0.01", "0", "0.254985028483"),
        (0, 25, "0.05", "0", "0.137185171531"),
        (1, 30, "0.05", "0.000843570927", "0.172169455633"),
        (10, 100_000, "1e-11", "0.0000034637672992871", "0.000503060900757"),
        (5, 100, "1e-17", "0.0000092153698535887", "0.432716936373"),
    ],
)
def test_inputs_that_trip_other_tools(errors, examples, delta, lower, upper):
    found = interval(examples, errors, delta=delta)
    assert_outward_and_tight(found, (lower, upper), digits=11)


def at_most(heads, tosses, bias):
    return sum(
        math.comb(tosses, k) * bias**k * (1 - bias) ** (tosses - k) for k in range(heads + 1)
    )


@given(st.integers(1, 150), st.sampled_from(["0.9", "0.05", "1e-6", "1e-40"]), st.data())
def test_exact_limits_are_safe_and_tight_in_rationals(examples, delta, data):
    errors = data.draw(st.integers(0, examples - 1))
    lower, upper = interval(examples, errors, delta=delta)
    assert at_most(errors, examples, upper) <= Fraction(delta) / 2
    assert at_most(errors, examples, upper - (upper - lower) / 1000) > Fraction(delta) / 2
    assert interval(examples, examples - errors, delta=delta) == (1 - upper, 1 - lower)


@given(st.integers(1, 9), st.integers(1, 2**1000), st.integers(1, 300), st.data())
def test_kl_limits_are_safe_and_the_methods_nest(size, tried, digits, data):
    examples = data.draw(st.integers(1, 10**size))
    errors = data.draw(st.integers(0, examples - 1))
    exact, kl, hoeffding = (
        interval(examples, errors, method, tried=tried, delta=f"3e-{digits}")
        for method in ("exact", "kl", "hoeffding")
    )
    with mpmath.workdps(60):
        rate, upper = mpmath.mpf(errors) / examples, mpmath.mpf(str(kl[1]))
        if upper < 1:
            divergence = (1 - rate) * mpmath.log((1 - rate) / (1 - upper))
            divergence += rate * mpmath.log(rate / upper) if errors else 0
            assert examples * divergence >= mpmath.log(2 * tried / mpmath.mpf(f"3e-{digits}"))
    for inner, outer in ((exact, kl), (kl, hoeffding)):
        rounding = (outer[1] - outer[0]) / 5000
        assert outer[0] - rounding <= inner[0] <= inner[1] <= outer[1] + rounding


def test_bound_defaults_to_exact_and_a_lone_candidate_has_no_gap():
    result = riskproof.bound(examples=2000, errors=138)
    assert (result.method, result.excess_risk) == ("exact", 0)


def test_the_gap_of_one_of_many_covers_those_with_no_fewer_errors():
    result = riskproof.bound(examples=2000, errors=138, tried=30)
    width = result.winner.upper - result.winner.lower
    assert width - Decimal("2e-6") <= result.excess_risk <= width


@pytest.mark.parametrize(
    ("tried", "gap", "delta"),
    [(1, "1", "0.999"), (100, "0.02", "0.05"), (2**1000, "1e-30", "1e-300")],
    ids="abc",
)
def test_plan_is_the_least_that_the_theorems_allow(tried, gap, delta):
    with mpmath.workdps(120):
        epsilon, share = mpmath.mpf(gap), mpmath.mpf(delta) / tried
        agnostic = int(mpmath.ceil(2 * mpmath.log(2 / share) / epsilon**2))
        realizable = int(mpmath.ceil(mpmath.log(1 / share) / epsilon))
    assert riskproof.plan(tried=tried, gap=gap, delta=delta).examples == agnostic
    assert riskproof.plan(tried=tried, gap=gap, delta=delta, realizable=True).examples == realizable


@pytest.mark.parametrize(("gap", "message"), [(0, "above 0"), ("2%", "such as"), (1.5, "0 to 1")])
def test_plan_refuses_a_bad_gap(gap, message):
    with pytest.raises(riskproof.InputError, match=message):
        riskproof.plan(tried=3, gap=gap)
