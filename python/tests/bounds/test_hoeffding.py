"""The numbers, against values computed independently."""

import itertools
import json
import math
from decimal import Decimal, localcontext
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import riskproof

REFERENCE = json.loads((Path(__file__).parents[1] / "data/reference-intervals.json").read_text())


def from_counts(errors, examples, **options):
    losses = np.arange(examples)[:, None] < np.array(errors)
    return riskproof.certify(losses, losses=True, method="hoeffding", **options)


def assert_outward_and_tight(candidate, examples, radius):
    rate = Fraction(candidate.errors, examples)
    lower, upper = max(rate - radius, 0), min(rate + radius, 1)
    slack = min(radius / 10_000, Fraction(1, 10**6))
    assert lower - slack <= Fraction(candidate.lower) <= lower
    assert upper <= Fraction(candidate.upper) <= upper + slack


@pytest.mark.parametrize("case", REFERENCE, ids=range(len(REFERENCE)))
def test_reference_intervals(case):
    result = riskproof.bound(
        examples=case["m"],
        errors=case["errors"],
        tried=case["k"],
        delta=case["delta"],
        method="hoeffding",
    )
    assert_outward_and_tight(result.winner, case["m"], Fraction(case["hoeffding_radius"]))


@given(st.integers(1, 10**9), st.integers(1, 2**1000), st.integers(1, 300), st.data())
def test_bounds_enclose_the_closed_form(examples, tried, digits, data):
    errors, delta = data.draw(st.integers(0, examples)), f"3e-{digits}"
    with mpmath.workdps(80):
        logarithm = mpmath.log(tried) + mpmath.log(2 / mpmath.mpf(delta))
        radius = Fraction(str(mpmath.sqrt(logarithm / (2 * examples))))
    result = riskproof.bound(
        examples=examples, errors=errors, tried=tried, delta=delta, method="hoeffding"
    )
    assert_outward_and_tight(result.winner, examples, radius)
    assert Fraction(result.excess_risk) >= min(2 * radius, 1)


def test_certificate_has_the_documented_shape():
    fields = json.loads(from_counts([150, 138], 2000, names="ab").to_json())
    tests = [{key: limit["test"] for key, limit in each.items()} for each in fields.pop("witness")]
    assert tests == [{"risk": "hoeffding", "success": "hoeffding"}] * 2
    assert fields == {
        "format": 2,
        "kind": "selection",
        "sampling": "independent",
        "method": "hoeffding",
        "examples": 2000,
        "tried": 2,
        "delta": "0.05",
        "eta": "0",
        "selected": "b",
        "excess_risk": "0.066197",
        "contenders": ["a", "b"],
        "candidates": [
            {"name": "a", "errors": 150, "lower": "0.041901", "upper": "0.108099"},
            {"name": "b", "errors": 138, "lower": "0.035901", "upper": "0.102099"},
        ],
        "reading": {
            "cells": "losses",
            "label": None,
            "schema": [{"layout": "wide", "values": [{"columns": ["a", "b"], "cells": "losses"}]}],
        },
    }


@pytest.mark.parametrize(("eta", "selected"), [(0, "2"), ("0.0599", "1"), (0.06, "0"), (1, "0")])
def test_the_first_candidate_within_eta_is_selected(eta, selected):
    # In doubles, 0.01 + 0.06 < 0.07.
    assert from_counts([7, 2, 1, 1], 100, eta=eta).selected == selected


def test_eta_adds_to_the_excess_risk():
    plain, tolerant = (from_counts([150, 138], 2000, eta=eta) for eta in ("0", "0.01"))
    assert tolerant.excess_risk == plain.excess_risk + Decimal("0.01")


def test_contenders_are_those_within_twice_the_radius():
    # 2 m a = 138.39 for three candidates.
    assert from_counts([100, 238, 239], 2000).contenders == ("0", "1")


def test_the_whole_report_fails_with_probability_below_delta():
    examples, delta = 24, Fraction(1, 2)
    risks = [Fraction(2, 5), Fraction(1, 2)]
    failure = 0
    for errors in itertools.product(range(examples + 1), repeat=2):
        result = from_counts(errors, examples, delta="0.5")
        holds = (
            all(c.lower <= r <= c.upper for c, r in zip(result.candidates, risks, strict=True))
            and risks[int(result.selected)] - risks[0] <= result.excess_risk
            and "0" in result.contenders
        )
        if not holds:
            failure += math.prod(
                math.comb(examples, k) * r**k * (1 - r) ** (examples - k)
                for k, r in zip(errors, risks, strict=True)
            )
    assert 0 < failure < delta


def test_the_callers_decimal_precision_changes_nothing():
    expected = from_counts([150, 138], 2000, delta="0.0123")
    report = str(expected)
    with localcontext(prec=2):
        result = from_counts([150, 138], 2000, delta="0.0123")
        assert (result, str(result)) == (expected, report)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"examples": 0}, "examples must be from 1"),
        ({"examples": 10**9 + 1}, "to 1,000,000,000"),
        ({"examples": 10.5}, "whole number"),
        ({"errors": 11}, "errors must be from 0 to 10"),
        ({"errors": -1}, "errors must be from 0 to 10"),
        ({"tried": 0}, "tried must be from 1"),
        ({"tried": 2**1000 + 1}, r"to 2\^1000"),
        ({"delta": 0}, "at least 1e-300"),
        ({"delta": 1}, "below 1"),
        ({"delta": "9e-301"}, "at least 1e-300"),
        ({"delta": "1e-999999999"}, "decimal places"),
        ({"delta": "5%"}, "such as 0.05"),
        ({"delta": float("nan")}, "such as 0.05"),
        ({"method": "wald"}, "method must be"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(riskproof.InputError, match=message):
        riskproof.bound(**{"examples": 10, "errors": 1} | options)


def test_tried_cannot_be_below_the_candidates_supplied():
    with pytest.raises(riskproof.InputError, match="the input has 3 candidates"):
        from_counts([1, 2, 3], 10, tried=2)
