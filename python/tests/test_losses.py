"""What the bounds are told about losses: totals, disagreements and moments."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskproof import api
from riskproof.counts import MOMENT_ERROR
from riskproof.reading import Reading
from riskproof.tables import units


def count(data, cells):
    return api._count(data, Reading(cells), None, None)


def test_disagreements_match_a_plain_comparison():
    wrong = np.random.default_rng(0).random((30_001, 150)) < 0.2
    expected = (wrong != wrong[:, [7]]).sum(axis=0).tolist()
    assert count(wrong, "losses").disagreements("7") == expected


def test_fractions_are_totalled_as_losses_and_rounded_both_ways(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("a,b\n0.1,0.3333333333333333\n0.7,1\n")
    for data in (path, {"a": [0.1, 0.7], "b": [1 / 3, 1]}):
        counts = count(data, "scores")
        assert (counts.fractional, counts.disagreements) == (True, None)
        assert counts.errors == {"a": Decimal("1.2"), "b": Decimal("0.666666667")}
        assert counts.errors_at_least == {"b": Decimal("0.666666666")}


def test_moments_cover_whole_and_fractional_stretches():
    losses = np.random.default_rng(0).random((30_000, 150))
    losses[:20_000] = losses[:20_000].round()
    gap = losses[:, [3]] - losses
    expected = np.stack([(gap**power).sum(axis=0) for power in (2, 3, 4)], axis=1)
    moments = np.array(count(losses, "losses").moments("3"))
    assert moments == pytest.approx(expected, abs=MOMENT_ERROR * len(losses), rel=0)


@given(
    st.floats(0, 1) | st.decimals(0, 1, places=9).map(float),
    st.sampled_from([np.float64, np.float32, np.float16]),
)
def test_a_float_stands_for_the_digits_that_it_prints_as(value, kind):
    exact = Fraction(str(kind(value))) * units.ONE
    low, high = units.of_numbers(np.array([value], kind))
    assert (low[0], high[0]) == (math.floor(exact), math.ceil(exact))
