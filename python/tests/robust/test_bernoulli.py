"""The one-sample guarantee against high-precision values, and its exact risk by enumeration."""

import itertools
import json
import math
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from riskproof import bernoulli
from riskproof.cli import main


def real(number):
    return mpmath.mpf(str(number))


@given(st.integers(1, 10**4), st.decimals("0.001", "0.5", places=3))
def test_the_guarantee_is_rounded_outward_and_holds(dim, tau):
    result = bernoulli(dim=dim, tau=tau)
    with mpmath.workdps(80):
        for bound, rate in [
            (result.risk_bound, 2 * real(tau) ** 4 * dim),
            (result.failure_probability, real(tau) ** 2 * dim / 2),
        ]:
            value = mpmath.exp(-rate)
            assert value <= real(bound) <= max(value * 1.00001, real("1e-300"))
    assert result.computed.failure_probability <= result.failure_probability


@pytest.mark.parametrize("tau", ["0.5", "0.1", "0.003", "1e-30"])
@pytest.mark.parametrize("beta", ["0.05", "1e-300", "0." + "9" * 60])
def test_the_least_dimension_is_the_least(tau, beta):
    least = bernoulli(dim=1, tau=tau, beta=beta).least_dim
    with mpmath.workdps(400):
        assert least - 1 < -mpmath.log(real(beta)) / (2 * real(tau) ** 4) < least
    met = bernoulli(dim=least, tau=tau, beta=beta)
    assert met.hypothesis_holds and met.risk_bound <= Decimal(beta)


def test_the_hypothesis_is_decided_beyond_floating_point():
    with mpmath.workdps(120):
        digits = int(mpmath.exp(-2 * real("0.25") ** 4 * 500) * 10**100)
    verdicts = [bernoulli(dim=500, tau=0.25, beta=f"{n}e-100") for n in (digits, digits + 1)]
    assert [(v.hypothesis_holds, v.least_dim) for v in verdicts] == [(False, 501), (True, 500)]


@pytest.mark.parametrize("dim", [1, 2, 3, 4])
@pytest.mark.parametrize("tau", ["0.1", "0.25", "0.5"])
def test_the_exact_risk_matches_an_enumeration_of_the_model(dim, tau):
    theta = [(-1) ** j for j in range(dim)]
    model = [
        (x, y, math.prod(Fraction(1, 2) + Fraction(tau) * y * t * v for t, v in pairs) / 2)
        for x in itertools.product((-1, 1), repeat=dim)
        for y in (-1, 1)
        for pairs in [zip(theta, x, strict=True)]
    ]

    def risk(x0, y0):
        scores = [sum(y0 * a * b for a, b in zip(x0, x, strict=True)) for x, _, _ in model]
        return sum(p for s, (_, y, p) in zip(scores, model, strict=True) if (s >= 0) != (y > 0))

    risks = [(risk(x, y), p) for x, y, p in model]
    for beta in ("0.25", "0.45"):
        computed = bernoulli(dim=dim, tau=tau, beta=beta).computed
        above = sum(p for r, p in risks if r > Fraction(beta))
        assert computed.expected_risk == pytest.approx(sum(r * p for r, p in risks), rel=1e-5)
        assert computed.failure_probability == pytest.approx(above, rel=1e-5)


@pytest.mark.parametrize(("dim", "tau"), [(10_001, 0.25), (10**7 + 1, 0.02)])
def test_the_exact_risk_is_accurate_in_far_tails(dim, tau):
    expected = binom.cdf(dim // 2, dim, 0.5 + 2 * tau**2)
    assert bernoulli(dim=dim, tau=tau).computed.expected_risk == pytest.approx(expected, 1e-5, 0)


def test_the_command_says_when_the_hypothesis_fails(capsys):
    assert main(["bernoulli", "--dim=589", "--tau=0.25", "--beta=0.01"]) == 0
    report = capsys.readouterr().out
    assert "the hypothesis fails" in report and "d >= 590" in report and "not proved" in report


def test_past_its_limit_the_exact_risk_is_left_out(capsys):
    assert main(["bernoulli", "--dim=1000000001", "--tau=0.01", "--json"]) == 0
    fields = json.loads(capsys.readouterr().out)
    assert fields["computed"] is None and Decimal(fields["risk_bound"]) == Decimal("2.06116e-9")
    assert "computed up to d = 1,000,000,000" in str(bernoulli(dim=10**9 + 1, tau=0.01))


@pytest.mark.parametrize("option", ["--dim=0", "--tau=0", "--tau=0.6", "--tau=nan", "--beta=1"])
def test_bad_arguments_are_named(option, capsys):
    others = [other for other in ("--dim=9", "--tau=0.1") if other[:5] != option[:5]]
    assert main(["bernoulli", *others, option]) == 2
    assert f"{option[2:].partition('=')[0]} must be" in capsys.readouterr().err
