"""Every check has an input that it refuses."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import riskproof
from riskproof.inputs.refusal import Check, Refusal
from riskproof.lean.toolchain import PROJECT

LOGS = PROJECT / "python/tests/data/logs"

ROWS = np.arange(120)
SCORES = pd.DataFrame({"id": ROWS, "a": 1 * (ROWS % 4 > 0), "b": 1 * (ROWS % 3 > 0)})
CLASSES = pd.DataFrame({"label": ROWS % 3, "a": ROWS % 3 * (ROWS % 4 > 0), "b": ROWS % 2})
LONG = SCORES.melt("id", var_name="model", value_name="correct")
BOARD = {"model": ["x", "y"], "accuracy": ["90.0%", "88.0%"]}
AS_SCORES, SIZED = {"scores": True}, {"examples": 500}


def files(**tables):
    """A folder with a CSV file for each table."""

    def saved(folder):
        for name, table in tables.items():
            table.to_csv(folder / f"{name}.csv", index=False)
        return folder

    return saved


def two_sheets(folder):
    with pd.ExcelWriter(folder / "t.xlsx") as book:
        LONG.to_excel(book, sheet_name="dev", index=False)
        LONG.to_excel(book, sheet_name="test", index=False)
    return folder / "t.xlsx"


def other_documents(folder):
    for model in "ab":
        sample = {"doc_id": 0, "doc": {"question": model}, "filtered_resps": [], "acc": 1}
        (folder / f"{model}.jsonl").write_text(json.dumps(sample))
    return folder


REFUSED = {
    Check.WHICH_SHEET: (two_sheets, {}),
    Check.REPEATED_NAME: (SCORES.set_axis(["id", "a", "a"], axis=1), AS_SCORES),
    Check.UNDECLARED_CELLS: (SCORES, {}),
    Check.WHICH_RESULT: (CLASSES.rename(columns={"a": "y_pred"}), {}),
    Check.WRONG_DIRECTION: (LONG, {"losses": True}),
    Check.LABEL_BESIDE_SCORES: (CLASSES % 2, AS_SCORES),
    Check.NO_ID: (LONG.rename(columns={"id": "z"}), {}),
    Check.COUNTER_AS_ID: (LONG.assign(epoch=1), {"id": ["id", "epoch"]}),
    Check.CHOSEN_BY_RESULT: (LONG, {"where": {"model": "a"}}),
    Check.NO_PREDICTIONS: ((CLASSES % 2).rename(columns={"label": "y"}), {"metric": "f1"}),
    Check.CROSS_VALIDATION: ({"params": ["a", "b"], "mean_test_score": [0.9, 0.8]}, AS_SCORES),
    Check.UNLIKE_FILES: (files(a=SCORES[["id", "a"]], c=SCORES[["id", "b"]]), AS_SCORES),
    Check.NO_EXAMPLES: (SCORES[:0], AS_SCORES),
    Check.BAD_CELL: (SCORES.assign(z=["red", "green"] * 60), AS_SCORES),
    Check.RESPELLED_NUMBER: ({"label": ["7", "8"], "a": ["007", "8"]}, {}),
    Check.BAD_ID: (SCORES.assign(id=["ALL", *map(str, ROWS[1:])]), AS_SCORES),
    Check.UNNAMED_COLUMN: (SCORES.rename(columns={"b": "Unnamed: 2"}), AS_SCORES),
    Check.SPLIT_ROWS: (CLASSES.assign(z=["train", "test"] * 60), {}),
    Check.SPLITS_AS_CANDIDATES: (SCORES.set_axis(["id", "m_train", "m_test"], axis=1), AS_SCORES),
    Check.WEIGHTS: (LONG.assign(weight=[1, 9] * 120), {}),
    Check.FAILED_CALLS: (LONG.assign(error=["timed out", *[None] * 239]), {}),
    Check.SET_ASIDE_RESULTS: (SCORES.rename(columns={"a": "reasoning"}), AS_SCORES),
    Check.QUANTITIES: (CLASSES.assign(z=ROWS / 121), {}),
    Check.LABEL_IN_SENTENCE: (CLASSES.assign(z=[f"The answer is {n % 3}" for n in ROWS]), {}),
    Check.OTHER_CLASSES: ((CLASSES % 2).assign(z=ROWS % 3 % 2 * 2 - 1), {}),
    Check.COPY_OF_LABEL: (CLASSES.assign(z=ROWS % 3), {}),
    Check.UNLIKE_SCORES: (SCORES.assign(z=(ROWS + 1) / 122), AS_SCORES),
    Check.WHICH_POSITIVE: (CLASSES, {"metric": "f1"}),
    Check.NO_CLASS: ((CLASSES % 2).assign(z=ROWS % 3), {"metric": "f1"}),
    Check.REPEATED_EXAMPLES: (pd.concat([LONG] * 2, ignore_index=True), {}),
    Check.UNLIKE_REPEATS: (
        pd.concat((LONG.assign(temperature=t) for t in (0, 1)), ignore_index=True),
        {"repeats": "average"},
    ),
    Check.NO_PASS_RATE: (pd.concat([LONG] * 2, ignore_index=True), {"repeats": "pass@3"}),
    Check.UNLIKE_EXAMPLES: (LONG.assign(question=range(240)), {}),
    Check.SHARED_ID: (LONG.assign(patient_id=LONG["id"] // 4), {}),
    Check.OVERSIZED_CLUSTER: (LONG.assign(z=LONG["id"] // 4), {"cluster": "z", "cluster_size": 3}),
    Check.UNFINISHED_CLUSTER: (LONG.assign(z=LONG["id"] % 30), {"cluster": "z", "anytime": True}),
    Check.COUNTED_REPEATS: (SCORES.assign(epoch=ROWS % 3 + 1), AS_SCORES),
    Check.ROWS_OF_MEANS: ({"fold": [0, 1, 2], "svm": [0.9, 0.8, 0.7]}, AS_SCORES),
    Check.WRONG_SIZE: (LONG.assign(n_total=500), {}),
    Check.NOTHING_SHARED: (LONG.assign(id=range(240)), {}),
    Check.ONE_SIDED: (LONG[LONG["correct"] == 0], {"missing": "error"}),
    Check.MISSING_RESULTS: (LONG[1:], {}),
    Check.NOT_A_PREFIX: (LONG[1:], {"anytime": True}),
    Check.UNSHARED_GRADES: (LONG.assign(human=LONG["correct"][:150]), {"human": "human"}),
    Check.CHOSEN_GRADES: (
        pd.DataFrame({"correct": 1 * (ROWS < 40), "human": pd.Series([1] * 40)}, ROWS),
        {"human": "human"},
    ),
    Check.SORTED_BY_RESULT: (
        SCORES.sort_values("a").assign(b=[0, 1] * 50 + [None] * 20),
        {"anytime": True, **AS_SCORES},
    ),
    Check.NOT_A_COUNT: ({"model": ["x", "y"], "F1": [0.8, 0.9]}, SIZED | AS_SCORES),
    Check.UNKNOWN_UNIT: ({"model": ["x", "y"], "score": [80, 90]}, SIZED | AS_SCORES),
    Check.SEVERAL_DATA_SETS: (BOARD | {"dataset": ["mnist", "cifar"]}, SIZED),
    Check.CUT_LOG: (LOGS / "cases/lmeval-cut", {}),
    Check.WHICH_METRIC: (LOGS / "helm/trials", {}),
    Check.UNLIKE_SUMMARY: (LOGS / "cases/inspect-own-grades", {}),
    Check.UNLIKE_QUESTIONS: (other_documents, {}),
    Check.HIDDEN_TESTS: (LOGS / "cases/promptfoo-objects.csv", {}),
    Check.NOT_SHUFFLED: (LOGS / "cases/lmeval-limit", {}),
    Check.STOPPED_EARLY: (LOGS / "cases/inspect-early-stopping", {}),
}
"""For each check, data or a function that saves it in a folder, and the options."""
OF_RECOUNTS = {Check.UNLISTED_COLUMN}
"""`test_schema.py` has these."""


@pytest.mark.parametrize("check", [check for check in Check if check not in OF_RECOUNTS])
def test_a_check_refuses_its_input_and_its_advice_is_read(check, tmp_path):
    data, options = REFUSED[check]
    data = data(tmp_path) if callable(data) else data
    with pytest.raises(Refusal) as caught:
        riskproof.certify(data, **options)
    assert caught.value.check is check
    assert f"[{check.code}]" in str(caught.value)
    assert not re.search(r"(?<!\w)--[a-z]", str(caught.value))
    for words, keywords in caught.value.advice:
        result = riskproof.certify(data, **options | keywords)
        assert f"{result.examples:,} example" in words
