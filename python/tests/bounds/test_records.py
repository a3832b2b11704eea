"""Summaries and limits as records: what they say of a sample, and what they refuse."""

import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import msgspec
import pytest

from riskproof.bounds.summaries import Binary, Bins, Histogram, Moments, Ternary, Total
from riskproof.bounds.witnesses import SharpenedBet, UpperBound
from riskproof.common.validation import BILLION
from riskproof.errors import InputError


@pytest.mark.parametrize(
    ("summary", "mirror", "least", "most"),
    [
        (Total(Fraction(1, 2), 1), Total(5, Fraction(11, 2)), Fraction(1, 2), 1),
        (Binary(1, 2), Binary(4, 5), 1, 2),
        (Ternary(1, 3, 2), Ternary(2, 3, 1), Fraction(5, 2), Fraction(5, 2)),
        (
            Bins(10, ((0, 3, 4, 5, 6), (9, 9, 2, 18, 18))),
            Bins(10, ((1, 1, 2, 2, 2), (7, 10, 4, 34, 35))),
            Fraction(23, 10),
            Fraction(24, 10),
        ),
    ],
)
def test_mirrors_and_totals(summary, mirror, least, most):
    assert summary.possible(6)
    assert summary.mirror(6) == mirror
    assert summary.total(6) == Total(least, most)


@pytest.mark.parametrize(
    "summary",
    [
        *(Total(2, 1), Total(7, 7), Binary(-2, -1), Ternary(1, 1, 1), Ternary(-1, 7, 0)),
        *(Moments(-3, 1, 0, 6), Moments(-3, 6, 0, 0), Moments(0, 1, -2, 1), Moments(-7, 9, 0, 20)),
        *(Bins(9, (b,)) for b in [(1, 2, 5, 9, 9), (2, 1, 6, 6, 12), (1, 10, 6, 9, 9)]),
        *(Bins(9, (b,)) for b in [(1, 2, 6, 9, 8), (1, 2, 6, 5, 5), (1, 2, 6, 13, 13)]),
    ],
)
def test_summaries_that_no_sample_has(summary):
    assert not summary.possible(6)


def test_a_lower_bound_on_the_sum_rules_out_more_moments():
    assert Moments(3, 1, 1, 1).possible(6)
    assert not Moments(3, 1, 1, 1, least=3).possible(6)


def test_a_histogram_is_widened_by_its_slack_within_the_range():
    top = BILLION
    histogram = Histogram(((0, 5, 3, 5), (top, top, 2, 2 * top)), slack=2)
    bins = (0, 7, 3, 0, 11), (top - 2, top, 2, 2 * top - 4, 2 * top)
    assert histogram.summary(difference=False) == Bins(top, bins)
    bins = (
        (top - 2, top + 7, 3, 3 * top - 1, 3 * top + 11),
        (2 * top - 2, 2 * top, 2, 4 * top - 4, 4 * top),
    )
    assert histogram.summary(difference=True) == Bins(2 * top, bins)


@pytest.mark.parametrize(
    ("histogram", "fault"),
    [
        (Histogram(()), "number of bins in this"),
        (Histogram(tuple((k, k, 0, 0) for k in range(65))), "number of bins in this"),
        (Histogram(((0, 1, 6, 3),), slack=-1), "slack of this"),
        (Histogram(((0, 1, 3, 3), (1, 2, 3, 3))), "this must ascend"),
        *(
            (Histogram((b,)), "this must ascend")
            for b in [(-1, 1, 6, 0), (2, 1, 6, 9), (0, BILLION + 1, 6, 9)]
        ),
        *(
            (Histogram((b,)), "this has a count or a sum")
            for b in [(0, 1, 7, 0), (0, 1, -1, 0), (0, 1, 6, -1), (0, 1, 6, 10**10)]
        ),
    ],
)
def test_malformed_histograms_are_refused(histogram, fault):
    Histogram(((-1, 1, 6, -1),)).check("this", 6, difference=True)
    with pytest.raises(InputError, match=fault):
        histogram.check("this", 6, difference=False)


BLOCKS = {"test": "blocks", "bound": "0.5", "stake": "0.5", "above": 2, "below": 0}


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"test": "none", "bound": "0.5"}, "bound"),
        ({"test": "kl", "bound": "1.5"}, "bound"),
        ({"test": "kl", "bound": "NaN"}, "bound"),
        ({"test": "exact", "bound": "1e-29"}, "bound"),
        ({"test": "two_limits", "bound": "0.5", "rate": "-1"}, "rate"),
        ({"test": "bet", "bound": "0.5", "stake": "1.0"}, "stake"),
        (BLOCKS | {"stake": "0"}, "stake"),
        (BLOCKS | {"below": 2}, "below"),
        (BLOCKS | {"above": 10**10}, "above"),
    ],
)
def test_limits_out_of_range_are_refused(fields, fault):
    with pytest.raises(InputError, match=f"{fault} (of|in) this"):
        msgspec.convert(fields, UpperBound).check("this")


def test_a_limit_is_stored_under_its_test_with_no_other_fields():
    limit = SharpenedBet(Decimal("0.6"), Decimal("0.25"), 2, 0)
    fields = {"test": "blocks", "bound": "0.6", "stake": "0.25", "above": 2, "below": 0}
    assert msgspec.to_builtins(limit) == fields
    assert msgspec.convert(fields, UpperBound) == limit
    with pytest.raises(msgspec.ValidationError, match="unknown field `above`"):
        msgspec.convert(fields | {"test": "bet"}, UpperBound)


def test_the_records_load_without_numpy():
    code = "import sys, riskproof.bounds.witnesses; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
