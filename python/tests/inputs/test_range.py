"""Reading scores and losses on a declared range."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pytest

import riskproof
from riskproof.cli import main
from riskproof.common.validation import BILLION
from riskproof.inputs.count import scale
from riskproof.kinds import load

ROWS = np.arange(60)
RATINGS = {"a": ROWS * 7 % 10 + 1, "b": ROWS % 4 + 5}


@pytest.mark.parametrize("kind", [np.float64, np.float32, np.float16, str])
@pytest.mark.parametrize("ends", [("1", "10"), ("-0.3", "0.7"), ("1000", "1000.5")])
def test_cells_are_mapped_exactly_and_rounded_outward(kind, ends):
    low, high = map(Fraction, ends)
    steps = np.random.default_rng(0).integers(1, BILLION, 300)
    exact = np.array([float(low + (high - low) * int(step) / BILLION) for step in steps])
    near = [exact, np.nextafter(exact, 0), np.nextafter(exact, 2000), exact.round(2), exact + 1e-10]
    cells = np.concatenate(near).astype(kind)
    found = scale.of_arrays([pa.array(cells)], len(cells), False, tuple(map(Decimal, ends)))
    units = [(Fraction(str(cell)) - low) / (high - low) * BILLION for cell in cells]
    for bound, rounding in zip(found, (math.floor, math.ceil), strict=True):
        assert bound[0].tolist() == [rounding(u) if 0 <= u <= BILLION else -1 for u in units]


def test_a_certificate_records_the_range(tmp_path):
    (table := tmp_path / "t.csv").write_text("id,a\n1,-5\n2,2.5\n3,\n")
    options = ["--scores", "--range", "-5", "5", "--missing", "error"]
    assert main(["certify", str(table), *options, "--out", str(tmp_path / "c.json")]) == 0
    found = load(tmp_path / "c.json")
    assert (found.reading.range, found.candidates[0].errors) == ((-5, 5), Decimal("2.25"))


def test_a_first_line_of_ratings_is_no_header(tmp_path):
    (table := tmp_path / "t.csv").write_text("3,8\n5,4\n")
    with pytest.raises(riskproof.InputError, match="looks like data"):
        riskproof.certify(table, scores=True, range=(1, 10))


def test_a_last_rating_may_happen_to_be_the_mean():
    assert riskproof.certify({"a": [4, 6] * 10 + [5]}, scores=True, range=(1, 10)).examples == 21


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (RATINGS, {"range": None}, r"range=\(LO, HI\)(?s:.*)range=\(0, 10\)"),
        (RATINGS, {"range": (1, 9)}, "row 7, column 'a': '10' is not from 1 to 9"),
        (RATINGS | {"c": ROWS % 14}, {"range": (0, 10)}, "column 'c': '11' is not from 0 to 10"),
        (RATINGS | {"difficulty": ROWS % 3 + 1}, {}, "ignore='difficulty'"),
        ({"a": ["25%"]}, {"range": (0, 100)}, "two ways"),
        ({"a": ["1,250"]}, {"range": (0, 2000)}, "two ways"),
        (RATINGS, {"scores": False, "label": "a"}, "read as predictions"),
        ({"model": ["a", "b"], "score": [7, 8]}, {"examples": 100}, "leaderboard"),
        ({"a": 7.5, "b": 8}, {"examples": 100}, "leaderboard"),
        (RATINGS, {"range": (1, 1)}, "low end first"),
        (RATINGS, {"range": (0, math.inf)}, "must be numbers"),
        (RATINGS, {"range": "19"}, "a pair"),
    ],
)
def test_what_the_range_does_not_settle_is_refused(data, options, message):
    with pytest.raises(riskproof.InputError, match=message):
        riskproof.certify(data, **{"scores": True, "range": (1, 10), **options})
