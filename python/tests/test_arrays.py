"""Data that is already in memory."""

import numpy as np
import pandas as pd
import pyarrow
import pytest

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
        ({"a": A}, {}, "no column 'label'"),
        ({"a": [NAN]}, {"label": [NAN]}, "row 0, column 'label': 'nan' is a missing label"),
        ({"a": [1, 2]}, {"label": [1, None]}, "row 1, .* missing label"),
        ({"a": [1, 1.5]}, {"scores": True}, "row 1, column 'a': '1.5' is not from 0 to 1"),
        ({"a": [1, NAN]}, {"losses": True}, "is not from 0 to 1"),
        ({"id": [7, 7], "a": [1, 1]}, {"scores": True}, "rows 0 and 1 have the same 'id'"),
    ],
)
def test_bad_data_is_refused(data, options, message):
    with pytest.raises(riskproof.InputError, match=message):
        riskproof.certify(data, **options)


def test_results_are_immutable():
    with pytest.raises(AttributeError):
        riskproof.bound(examples=10, errors=1).verified = True
