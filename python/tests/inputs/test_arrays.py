"""Data that is already in memory."""

from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeClassifier

import riskproof

LABELS = [1, 2, 2, 3]
A, B = [1, 2, 1, 3], [2, 2, None, 3]
NAN = float("nan")

FORMS = {
    "lists": ({"label": LABELS, "a": A, "b": B}, {}),
    "labels apart": ({"a": A, "b": B}, {"label": LABELS}),
    "named labels": ({"y": LABELS, "a": A, "b": B}, {"label": "y"}),
    "floats": (np.array([A, B], dtype=float).T, {"label": LABELS, "names": ["a", "b"]}),
    "rows": ([[1, 2], [2, 2], [1, 0], [3, 3]], {"label": LABELS, "names": ["a", "b"]}),
    "text": ({"a": ["1", " 2.0", "refused", "3"], "b": [b"2", b"2", b"", b"3"]}, {"label": LABELS}),
    "masked": ({"a": A, "b": np.ma.array([2, 2, 2, 3], mask=[0, 0, 1, 0])}, {"label": LABELS}),
    "pandas": (pd.DataFrame({"id": range(4), "label": LABELS, "a": A, "b": B}), {}),
    "nullable pandas": (pd.DataFrame({"label": LABELS, "a": A, "b": B}).convert_dtypes(), {}),
    "arrow": (pyarrow.table({"label": LABELS, "a": A, "b": B}), {}),
    "polars": (pl.DataFrame({"label": LABELS, "a": A, "b": B}), {}),
    "polars text": (pl.DataFrame({"a": A, "b": B}).cast(pl.String), {"label": pl.Series(LABELS)}),
    "polars categories": (
        pl.DataFrame({"label": LABELS, "a": A, "b": B}).cast(pl.String).cast(pl.Categorical),
        {},
    ),
    "pandas text": (pd.DataFrame({"label": LABELS, "a": A, "b": B}).astype("string"), {}),
    "pandas categories": (pd.DataFrame({"label": LABELS, "a": A, "b": B}).astype("category"), {}),
    "sliced arrow": (pyarrow.table({"label": [0, *LABELS], "a": [0, *A], "b": [0.0, *B]})[1:], {}),
    "records": ([{"label": y, "a": a, "b": b} for y, a, b in zip(LABELS, A, B, strict=True)], {}),
    "long": (
        pd.DataFrame({"id": range(4), "label": LABELS, "a": A, "b": B})
        .melt(["id", "label"], var_name="model", value_name="prediction")
        .set_index(["model", "id"]),
        {},
    ),
    "labels from a split": (
        pd.DataFrame({"a": A, "b": B}),
        {"label": pd.Series(LABELS, [9, 1, 7, 4])},
    ),
    "booleans": ({"a": [True, True, False, True], "b": [0, 1, 0, 1]}, {"scores": True}),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_one_table_give_one_result(form):
    data, options = FORMS[form]
    result = riskproof.certify(data, **options)
    assert (result.examples, result.selected) == (4, "a")
    assert [(c.name, c.errors) for c in result.candidates] == [("a", 1), ("b", 2)]


def test_huge_integers_stay_distinct_beside_floats():
    result = riskproof.certify({"a": [2**53 + 1], "b": [0.5]}, label=[2**53])
    assert result.candidates[0].errors == 1


def test_a_label_too_large_for_the_predictions_type_matches_none():
    assert riskproof.certify(np.ones((2, 1), np.int8), label=[257, 1]).winner.errors == 1


def test_fitted_estimators_are_scored_on_held_out_data():
    X, y = np.arange(40)[:, None], np.array(["low"] * 30 + ["high"] * 10)
    models = [
        kind().fit(X, y) for kind in (DummyClassifier, DecisionTreeClassifier, DummyClassifier)
    ]
    result = riskproof.certify(models, X=X + 2, y=y)
    assert [(c.name, c.errors) for c in result.candidates] == [
        ("DummyClassifier", 10),
        ("DecisionTreeClassifier", 2),
        ("DummyClassifier #2", 10),
    ]
    assert riskproof.certify({"tree": models[1]}, X=X, y=y).selected == "tree"


def test_a_misspelled_option_is_not_ignored():
    with pytest.raises(TypeError, match="exclued"):
        riskproof.certify({"a": A}, label=LABELS, exclued="a")


def test_counts_carry_across_blocks():
    losses = np.random.default_rng(0).random((30_000, 150)) < 0.2
    result = riskproof.certify(losses, losses=True)
    assert [c.errors for c in result.candidates] == losses.sum(axis=0).tolist()


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([1, 0, 1], {"scores": True}, "must be 2-D, not 1-D"),
        ([[1, 0], [1]], {"scores": True}, "rows of equal length"),
        ([[1, 0]], {"scores": True, "names": ["a"]}, "1 name for 2 columns"),
        (np.zeros((0, 2)), {"scores": True}, "no examples"),
        ({}, {"scores": True}, "no column of a candidate"),
        (np.array([A, A]), {"label": LABELS}, "one row per example"),
        ({"a": A}, {}, "say whether the cells are predictions"),
        ({"a": [1]}, {"label": [NAN]}, "row 0, column 'label': '' is a missing label"),
        ({"a": [1, 2]}, {"label": [1, None]}, "row 1, .* missing label"),
        ({"a": [1, 1.5]}, {"scores": True}, "row 1, column 'a': '1.5' is not from 0 to 1"),
        ({"a": [1, NAN]}, {"losses": True}, "row 1, column 'a': the cell has no result"),
        ({"a": np.array([1, 2], np.uint8)}, {"scores": True}, "'2' is not from 0 to 1"),
        ({"a": [0.5, -np.inf]}, {"scores": True}, "'-inf' is not from 0 to 1"),
        (pd.DataFrame({"a": A}), {"label": pd.Series(LABELS)[::-1]}, "different indexes"),
        (
            {"a": pd.Series(A, [1, 2, 3, 4])},
            {"label": pd.Series(A, [2, 3, 4, 5])},
            "different indexes",
        ),
        (
            pd.DataFrame({"a": A}, pd.Index([1, 1, 2, 3], name="id")),
            {"label": A},
            "row 0 and row 1 have the same 'id'",
        ),
        ({"a": A}, {"label": A, "missing": "drop"}, "not valid"),
        ({"a": A}, {"X": [[0]], "y": A}, "X is for fitted estimators"),
        (DummyClassifier(), {"y": A}, "pass X and y"),
        (LinearRegression().fit([[0], [2]], [0, 1]), {"X": [[1]], "y": [1]}, "not classes"),
        ({"id": [7, 7], "a": [1, 1]}, {"scores": True}, "row 0 and row 1 have the same 'id'"),
    ],
)
def test_bad_data_is_refused(data, options, message):
    with pytest.raises(riskproof.InputError, match=message):
        riskproof.certify(data, **options)


def test_results_are_immutable():
    with pytest.raises(AttributeError, match="immutable"):
        riskproof.bound(examples=10, errors=1).verified = True


def test_fractions_are_numbers():
    columns = {"a": [Fraction(1, 4)] * 12, "b": [Fraction(1, 3), 1, 0.5] * 4}
    first, second = riskproof.certify(columns, losses=True).candidates
    assert (first.errors, second.fewest_errors < Fraction(22, 3) < second.errors) == (3, True)
