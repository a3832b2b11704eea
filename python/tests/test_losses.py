"""What the bounds are told about losses: totals, disagreements and moments."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from loaded import load_losses

from riskproof.common.validation import BILLION
from riskproof.errors import InputError
from riskproof.inputs.count import units
from riskproof.inputs.reading import Reading
from riskproof.losses import MOMENT_ERROR


def count(data, cells):
    return load_losses(data, Reading(cells))[0]


def test_disagreements_match_a_plain_comparison():
    wrong = np.random.default_rng(0).random((30_001, 150)) < 0.2
    expected = (wrong != wrong[:, [7]]).sum(axis=0).tolist()
    assert count(wrong, "losses").disagreements("7") == expected


def test_fractions_are_totalled_as_losses_and_rounded_both_ways(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("a,b\n0.1,0.3333333333333333\n0.7,1\n")
    for data in (path, {"a": [0.1, 0.7], "b": [1 / 3, 1]}):
        counts = count(data, "scores")
        assert counts.fractional
        assert counts.errors == {"a": Decimal("1.2"), "b": Decimal("0.666666667")}
        assert counts.errors_at_least == {"b": Decimal("0.666666666")}


def test_moments_cover_whole_and_fractional_stretches(monkeypatch):
    monkeypatch.setattr("riskproof.losses.chunks.MEMORY_BYTES", 1000)
    losses = np.random.default_rng(0).random((30_000, 150))
    losses[:20_000] = losses[:20_000].round()
    gap = losses[:, [3]] - losses
    expected = np.stack([(gap**power).sum(axis=0) for power in (2, 3, 4)], axis=1)
    moments = np.array(count(losses, "losses").moments("3"))
    assert moments == pytest.approx(expected, abs=MOMENT_ERROR * len(losses), rel=0)


@pytest.mark.parametrize(
    "numeral",
    ["0.1", "0.100000000000000000001", "0.299999999999999999999", "1e-400", "1.0000000", "5e-10"],
)
def test_many_long_numerals_are_rounded_as_written(tmp_path, numeral):
    path = tmp_path / "losses.csv"
    path.write_text("a,b\n" + f"0.123456789012,{numeral}\n" * 3000)
    counts, _ = load_losses(path, Reading("losses", only=("a", "b")))
    exact = Fraction(numeral) * BILLION
    assert counts.errors["b"] * BILLION == 3000 * math.ceil(exact)
    assert counts.errors_at_least.get("b", counts.errors["b"]) * BILLION == 3000 * math.floor(exact)


@pytest.mark.parametrize(
    "numeral", ["1.000000000000000000001", "-1e-400", "inf", "0.5x", "nan", ""]
)
def test_one_bad_numeral_among_many_is_found(tmp_path, numeral):
    path = tmp_path / "losses.csv"
    path.write_text("a,b\n" + "0.123456789012,1\n" * 3000 + f"0,{numeral}\n")
    with pytest.raises(InputError, match="row 3002, column 'b'"):
        count(path, "losses")


def test_floats_of_different_widths_each_stand_for_their_own_digits():
    counts = count({"a": np.float32([0.1]), "b": [0.1], "c": ["10%"], "d": [True]}, "losses")
    assert list(counts.errors.values()) == [Decimal("0.1")] * 3 + [1]
    assert not counts.errors_at_least


@given(
    st.floats(0, 1) | st.decimals(0, 1, places=9).map(float),
    st.sampled_from([np.float64, np.float32, np.float16]),
)
def test_a_float_stands_for_the_digits_that_it_prints_as(value, kind):
    exact = Fraction(str(kind(value))) * BILLION
    low, high = units.of_numbers(np.array([value], kind))
    assert (low[0], high[0]) == (math.floor(exact), math.ceil(exact))
