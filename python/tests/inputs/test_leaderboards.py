"""Leaderboards: every count that fits the rounding, and no other."""

from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from loaded import load_losses
from msgspec.structs import replace

import riskproof
from riskproof import InputError


def count(data, examples, scores=False, losses=False, **options):
    return load_losses(data, scores=scores, losses=losses, examples=examples, **options)[0]


def hulls(counts):
    return [(counts.errors_at_least.get(name, most), most) for name, most in counts.errors.items()]


def board(column, *cells):
    return {"model": [f"m{n}" for n in range(len(cells))], column: list(cells)}


@pytest.mark.parametrize(
    ("data", "options", "expected"),
    [
        (board("errors", 1, 0), {}, [(1, 1), (0, 0)]),
        (board("correct", "1,500", "900.0"), {}, [(500, 500), (1100, 1100)]),
        (board("accuracy", "0.9", "0.90"), {}, [(100, 300), (190, 210)]),
        (board("accuracy", 0.9, 0.912), {"places": 3}, [(199, 201), (175, 177)]),
        (board("Accuracy (%)", "90,05", "100"), {}, [(199, 199), (0, 10)]),
        (board("error_rate", "0.5%"), {}, [(9, 11)]),
        (board("error_rate", "0.50"), {"unit": "percent"}, [(10, 10)]),
        (board("score", 0.7114999890327454), {"scores": True}, [(577, 577)]),
        (board("errors", 7, None), {"missing": "error"}, [(7, 7), (2000, 2000)]),
        (board("errors", 7, None), {"missing": "exclude"}, [(7, 7)]),
        ({"name": ["a"], "top1": ["90.05"], "top1_err": ["9.95"], "top5": [99]}, {}, [(199, 199)]),
        ({"model": ["a", "Total"], "errors": [3, 3], "n": [2000, None]}, {}, [(3, 3)]),
        ({"rank": [1], "team": ["a"], "errors": [5]}, {"only": "a"}, [(5, 5)]),
        ({"a": 0.9995}, {"scores": True}, [(1, 1)]),
        (pd.DataFrame({"errors": [4]}, index=["a"]), {}, [(4, 4)]),
    ],
)
def test_forms_of_a_leaderboard(data, options, expected):
    counts = count(data, 2000, **options)
    assert hulls(counts) == expected
    assert (counts.fractional, counts.has_rows) == (False, False)


@given(st.integers(1, 300), st.floats(0, 1), st.integers(0, 3))
def test_the_hull_is_the_counts_that_round_to_the_cell(examples, rate, places):
    text = f"{100 * round(rate * examples) / examples:.{places}f}"
    fitting = [
        examples - right
        for right in range(examples + 1)
        if abs(Fraction(100 * right, examples) - Fraction(text)) <= Fraction(1, 2 * 10**places)
    ]
    assert hulls(count(board("acc", f"{text}%"), examples)) == [(min(fitting), max(fitting))]


def test_a_percentage_is_not_truncated():
    assert int(80.008 / 100 * 50_000) == 40_003
    assert hulls(count(board("top1", 80.008), 50_000)) == [(50_000 - 40_004,) * 2]


def test_repeated_names_stay_separate_candidates():
    data = {"model": ["a", "a", "a #2"], "size": [224, 288, 224], "errors": [1, 2, 3]}
    assert count(data, 10).errors == {"a": 1, "a #3": 2, "a #2": 3}
    assert list(count(data, 10, candidate=["model", "size"]).errors)[:2] == ["a/224", "a/288"]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ({"errors": [1, 0]}, {}, "name them with candidate=COL"),
        (board("score", 0.9), {}, "say whether 'score' holds"),
        (board("accuracy", 0.9), {"losses": True}, "holds scores, not losses"),
        (board("score", 90, 80), {"scores": True}, "unknown-unit"),
        (board("accuracy", 0.9, 1.2), {}, "unknown-unit"),
        (board("correct", "1.500", "900"), {}, "unknown-unit"),
        (board("errors", 2001), {}, "'2001' is not a count from 0 to 2,000"),
        (board("accuracy", 101), {}, "'101' is not from 0 to 100"),
        (board("accuracy", "0.90026"), {}, "not a rounding of any count out of 2,000"),
        (board("accuracy", "0.9", "n/a"), {}, "row 1, .* is a missing result"),
        (board("accuracy", "0.9 ± 0.1"), {}, "is not a number"),
        (board("errors", 1) | {"n": [500]}, {}, "'n' is not 2,000 in every row"),
        (
            board("correct", 1, 0) | {"doc_id": [7, 7]},
            {},
            "rows for 1 example, but `examples` is 2,000",
        ),
    ],
)
def test_what_is_in_doubt_is_refused(data, options, message):
    with pytest.raises(InputError, match=message):
        count(data, 2000, **options)


@pytest.mark.parametrize("method", ["kl", "hoeffding"])
@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (
            board("accuracy", "0.9", "0.926", "1.0"),
            [("1.5", "4.5"), ("2.205", "2.235"), (0, "1.5")],
        ),
        (board("error_rate", "7.4%"), [("2.205", "2.235")]),
        (board("errors", 2), [(2, 2)]),
    ],
)
@pytest.mark.usefixtures("unproved")
def test_a_method_for_means_takes_a_rate_as_it_is(data, expected, method, tmp_path):
    riskproof.certify(data, examples=30, method=method).save(tmp_path / "c.json")
    result = riskproof.verify(tmp_path / "c.json", data=data)
    found = [(c.fewest_errors, c.errors) for c in result.candidates]
    assert found == [tuple(map(Decimal, ends)) for ends in expected]


def test_a_rounded_mean_is_no_unknown_result():
    data = board("accuracy", "0.9", None)
    result = riskproof.certify(data, examples=30, method="kl", missing="unknown")
    assert "100% of the results of m1 are unknown" in " ".join(str(result).split())


def test_a_certificate_that_read_a_rate_as_a_count_is_recounted_so():
    saved = Path(__file__).parents[1] / "data/released/format-2-cases/leaderboard-kl.json"
    result = riskproof.verify(saved, data=board("accuracy", "0.9", "0.7"))
    assert [(c.fewest_errors, c.errors) for c in result.candidates] == [(2, 4), (8, 10)]


def test_only_a_leaderboard_is_read_as_means():
    result = riskproof.certify({"a": [0, 1]}, losses=True, method="kl")
    assert "means" not in result.to_json()
    with pytest.raises(InputError, match="only the reading of a leaderboard"):
        riskproof.verify(replace(result, reading=replace(result.reading, means=True)))
