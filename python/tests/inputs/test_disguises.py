"""The faults of the cases under other names and in other shapes, and ordinary tables."""

import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import riskproof
from riskproof.cli import main

CASES = Path(__file__).parents[1] / "data/cases"


def case(name, **renamed):
    return pd.read_csv(CASES / f"{name}.csv", dtype=str).rename(columns=renamed)


def long(frame, *kept, value="correct"):
    return frame.melt(kept, var_name="model", value_name=value)


ROWS = np.arange(120)
SCORES = pd.DataFrame({"id": ROWS, "a": 1 * (ROWS % 4 > 0), "b": 1 * (ROWS % 3 > 0)})
CLASSES = pd.DataFrame({"label": ROWS % 3, "a": ROWS % 3 * (ROWS % 4 > 0), "b": ROWS % 2})
WORDS = CLASSES.map(["cat", "dog", "owl"].__getitem__)
LONG = long(SCORES, "id")
GRADED = SCORES.assign(a=ROWS * 37 % 101 / 100, b=ROWS * 53 % 97 / 100).set_index("id")
BOARD = {"model": ["x", "y"], "accuracy": ["90.0%", "88.0%"]}

RIGHT_SCORES, RIGHT_CLASSES = (120, {"a": 30, "b": 40}), (120, {"a": 20, "b": 80})
SENTENCES = [f"what comes after {n} in this list" for n in ROWS]

ASKED = {
    "copy": (case("label-copy", y_true="z"), "", (100, {"a": 25})),
    "copy, long": (long(case("label-copy"), "id", "label", value="pred"), "", (100, {"a": 25})),
    "copy, with a gap": (CLASSES.assign(z=CLASSES["label"].drop(5)), "", RIGHT_CLASSES),
    "confidence": (case("confidence", confidence="z", correct="m"), "--scores", (100, {"m": 50})),
    "second result": (case("confidence", confidence="z"), "", (100, {"t": 50})),
    "weight": (SCORES.assign(weight=1), "--scores", RIGHT_SCORES),
    "fold": (CLASSES.assign(fold=ROWS // 40), "", RIGHT_CLASSES),
    "verdict": (CLASSES.assign(a_correct=ROWS % 5 // 4), "", RIGHT_CLASSES),
    "probability": (CLASSES.assign(z=ROWS / 121), "", RIGHT_CLASSES),
    "two labels": (
        CLASSES.rename(columns={"label": "gold"}).assign(target=ROWS % 3),
        "",
        RIGHT_CLASSES,
    ),
    "unknown label": (WORDS.rename(columns={"label": "solution"}), "", RIGHT_CLASSES),
    "words beside scores": (SCORES.assign(suite=[*"wxyz"] * 30), "--scores", RIGHT_SCORES),
    "unknown id": (SCORES.rename(columns={"id": "key"}), "--scores", RIGHT_SCORES),
    "no known name": (LONG.set_axis([*"xyz"], axis=1), "--scores", RIGHT_SCORES),
    "candidate called text": (
        CLASSES.rename(columns={"a": "text"}),
        "",
        (120, {"text": 20, "b": 80}),
    ),
    "split": (case("train-and-test", split="z"), "", (20, {"forest": 7, "linear": 2})),
    "split, scores": (SCORES.assign(z=["train", "test"] * 60), "--scores", (60, {"a": 0, "b": 20})),
    "split, long": (LONG.assign(z=["Train", "val"] * 120), "", (60, {"a": 0, "b": 20})),
    "split, one word": (LONG.assign(z=["train", "oos"] * 120), "", (60, {"a": 0, "b": 20})),
    "split, yes or no": (LONG.assign(Training=["yes", "no"] * 120), "", (60, {"a": 0, "b": 20})),
    "split, flag": (SCORES.assign(is_train=ROWS < 96), "--scores", (24, {"a": 6, "b": 8})),
    "split, columns": (
        SCORES.set_axis(["id", "m_train", "m_test"], axis=1),
        "--scores",
        (120, {"m_test": 40}),
    ),
    "split, board": (
        pd.DataFrame(BOARD | {"z": ["train", "test"]}),
        "--examples 500",
        (500, {"y": 60}),
    ),
    "split, rows": (
        pd.DataFrame(BOARD | {"model": ["train", "test"]}),
        "--examples 500",
        (500, {"test": 60}),
    ),
    "size": (SCORES.assign(n_examples=500), "--scores", (500, {"a": 410, "b": 420})),
    "board, with ids": (
        pd.DataFrame(BOARD | {"id": [1, 2]}),
        "--examples 500",
        (500, {"x": 50, "y": 60}),
    ),
    "row copies": (case("row-copies").assign(uuid=range(100)), "--scores", (20, {"a": 5})),
    "questions, long": (long(case("question-repeats"), "id", "question"), "", (20, {"a": 25})),
    "setting": (case("two-temperatures", temperature="size"), "", (50, {"a/0": 5, "a/1": 25})),
    "setting, called a counter": (
        pd.concat(LONG.assign(run=r) for r in ("base", "tuned")),
        "",
        (120, {"a/base": 30, "b/base": 40, "a/tuned": 30, "b/tuned": 40}),
    ),
    "candidates": (LONG.rename(columns={"model": "z"}), "", RIGHT_SCORES),
    "ids of rows": (LONG.assign(key=LONG["id"], id=range(240)), "", RIGHT_SCORES),
    "trials": (
        pd.concat(LONG.assign(trial=n, response=f"try {n}") for n in range(3)),
        "",
        RIGHT_SCORES,
    ),
    "some repeats, beside tasks": (
        pd.concat([LONG, LONG[:5]]).assign(task=lambda rows: rows["id"] % 2),
        "",
        RIGHT_SCORES,
    ),
    "samples": (pd.concat(LONG.assign(sample_id=n) for n in range(2)), "", RIGHT_SCORES),
    "sample": (
        pd.concat(LONG[LONG["id"] < 12].assign(sample=n) for n in range(5)),
        "",
        (12, {"a": 3, "b": 4}),
    ),
    "status": (LONG.assign(status=["ok"] * 239 + ["timeout"]), "", RIGHT_SCORES),
    "ratings": (SCORES.assign(a=SCORES["a"] * 10, b=SCORES["b"] * 10), "--scores", RIGHT_SCORES),
    "no results": (SCORES[["a", "b"]].drop(7).reindex(ROWS), "--scores", (120, {"a": 31, "b": 41})),
}
"""A table, its options, and what the first advice gives."""
REFUSED = {
    "recoded": (CLASSES.assign(z=WORDS["a"]), "", "other-classes"),
    "signs, long": (
        long((CLASSES % 2).assign(id=ROWS, b=ROWS % 3 % 2 * 2 - 1), "id", "label", value="pred"),
        "",
        "other-classes",
    ),
    "verdicts as losses": (SCORES.assign(z=["PASS", "FAIL"] * 60), "--losses", "bad-cell"),
    "time-outs": (
        SCORES.assign(z=SCORES["a"].astype(str).where(ROWS > 40, "timeout")),
        "--scores",
        "bad-cell",
    ),
    "a slip": (SCORES.assign(z=SCORES["a"].where(ROWS != 7, 2)), "--scores", "bad-cell"),
    "regression, long": (
        long(case("regression").assign(id=range(50)), "id", "label", value="pred"),
        "",
        "quantities",
    ),
    "rows as a board": (LONG.drop(columns="id"), "--examples 120", "not-a-count"),
    "board, with no size": (
        pd.DataFrame({"accuracy": [0.8, 0.9], "notes": "x"}),
        "",
        "rows-of-means",
    ),
    "total, with no id": (
        GRADED[:9].assign(category=[*"xxxxyyyy", "Average"]),
        "--scores",
        "bad-id",
    ),
    "failures": (LONG[LONG["correct"] == 0], "--missing error", "one-sided"),
    "successes": (LONG[LONG["correct"] == 1], "--missing error", "one-sided"),
}
"""A table, its options, and the check that refuses it with no advice."""
ORDINARY = {
    "texts": (WORDS.assign(text=SENTENCES, source=["news", "wiki"] * 60), ""),
    "confidence": (WORDS.assign(confidence=ROWS / 121, latency_ms=ROWS % 7 * 100), ""),
    "sorted": (CLASSES.sort_values("label"), ""),
    **{
        name: (CLASSES.rename(columns={"label": name}), "")
        for name in ("y_true", "target", "Actual")
    },
    "described": (SCORES.assign(text=SENTENCES, topic=[*"wxyz"] * 30, cost=0.5), "--scores"),
    "verdicts": (
        SCORES.replace({"a": {0: "no", 1: "Yes"}, "b": {0: "fail", 1: " PASS"}}),
        "--scores",
    ),
    "derived": (
        SCORES.assign(a_answer=SENTENCES).rename(columns={"a": "a_correct", "b": "b_correct"}),
        "--scores",
    ),
    "details": (
        LONG.assign(steps=np.tile(ROWS**2 % 59, 2), wall=np.arange(240) / 7, response="B"),
        "",
    ),
    "run": (LONG.assign(run_id=LONG["model"] * 3, prompt=LONG["model"] + " says"), ""),
    "prose": (SCORES.assign(text=["the train leaves", "a maths test", *SENTENCES[2:]]), "--scores"),
    "flags": (
        LONG.assign(
            is_valid_json=LONG["correct"], attempt=2 - LONG["correct"], source=LONG["model"]
        ),
        "",
    ),
    "no failures": (
        LONG.assign(error=None, status=LONG["correct"].map(["failed", "ok"].__getitem__)),
        "",
    ),
    "named": (CLASSES.assign(y_pred=ROWS % 3, answer=ROWS % 3), "--only a --only b"),
}


@pytest.mark.parametrize("fault", ASKED)
def test_the_first_advice_gives_the_right_counts(shell, fault):
    frame, options, expected = ASKED[fault]
    frame.to_csv("t.csv", index=False)
    assert shell.advised(f"t.csv {options}")[0] == expected


def test_probabilities_beside_a_label_are_never_advised_as_scores(shell):
    GRADED.assign(y_true=ROWS % 2).to_csv("t.csv", index=False)
    assert len(shell.advised("t.csv --scores")) == shell.refusal.count("t.csv --metric") == 2
    assert "[label-beside-scores]" in shell.refusal


@pytest.mark.parametrize("fault", REFUSED)
def test_what_no_option_settles_gets_no_command(shell, fault):
    frame, options, code = REFUSED[fault]
    frame.to_csv("t.csv", index=False)
    assert shell.advised(f"t.csv {options}") == []
    assert f"[{code}]" in shell.refusal


@pytest.mark.parametrize("table", ORDINARY)
def test_an_ordinary_table_needs_no_option(shell, table):
    frame, options = ORDINARY[table]
    frame.to_csv("t.csv", index=False)
    examples, errors = shell.run(f"t.csv {options}")
    right = RIGHT_SCORES if "id" in frame else RIGHT_CLASSES
    assert (examples, list(errors.values())) == (right[0], list(right[1].values()))
    assert all(repr(name) in shell.printed for name in frame)


def test_wide_tables_are_stacked_whatever_the_order_of_their_columns(shell):
    Path("parts").mkdir()
    table = SCORES.assign(c=1, d=0)
    table[:50].to_csv("parts/1.csv", index=False)
    table[50:][["id", "a", "c", "b", "d"]].to_csv("parts/2.csv", index=False)
    assert shell.run("parts --scores") == (120, {"a": 30, "b": 40, "c": 0, "d": 120})
    assert shell.run("parts --scores --by file") == (120, {"a": 30, "b": 40, "c": 0, "d": 120})
    table[:50].to_csv("parts/3.csv", index=False)
    errors = (1 - pd.concat([table, table[:50]])[list("abcd")]).sum()
    assert shell.advised("parts --scores")[0] == (170, dict(errors))
    assert "--id file --id id" in shell.refusal
    table.drop(columns="d").to_csv("parts/3.csv", index=False)
    assert "[unlike-files]" in shell.run("parts --scores")


def test_one_candidates_parts_are_stacked_on_advice(shell):
    Path("parts").mkdir()
    for name, rows in [("law", LONG[:50]), ("art", LONG[50:120])]:
        rows.drop(columns="model").to_csv(f"parts/{name}.csv", index=False)
    assert shell.advised("parts") == [(120, {"correct": 30})]


def test_a_table_with_nothing_to_identify_its_examples_says_so():
    def unchecked(frame):
        return any("unchecked" in note for note in riskproof.certify(frame).notes)

    assert [unchecked(WORDS), unchecked(WORDS.assign(prompt=SENTENCES))] == [True, False]


def test_labels_passed_apart_are_not_a_candidate():
    frame = WORDS.rename(columns={"label": "z"})
    with pytest.raises(riskproof.InputError, match="ignore='z'"):
        riskproof.certify(frame, label=frame["z"])


def test_an_index_shows_copies_of_rows_but_not_tables_put_together():
    with pytest.raises(riskproof.InputError, match="row 0 and row 120 have the same 'index'"):
        riskproof.certify(pd.concat([WORDS] * 5))
    assert riskproof.certify(pd.concat([WORDS, WORDS[::-1].set_index(ROWS)])).examples == 240


def test_an_estimator_is_a_candidate_whatever_its_name():
    class Oracle:
        def predict(self, inputs):
            return inputs

    models = {name: Oracle() for name in ("text", "id", "weight", "model")}
    result = riskproof.certify(models, X=ROWS % 3, y=ROWS % 3)
    assert [c.name for c in result.candidates] == list(models)


def test_draws_pair_each_candidates_turns_in_order():
    rows = {"model": [*"aaabbb"], "id": [1, 1, 2, 2, 1, 1], "correct": [1, 0, 1, 1, 1, 0]}
    result = riskproof.certify(rows, repeats="draws")
    assert (result.examples, [c.disagreements for c in result.candidates]) == (3, [0, 0])


def test_files_are_advised_as_repeats_if_a_counter_says_so(shell):
    Path("seeds").mkdir()
    for seed in range(2):
        LONG.assign(seed=seed).to_csv(f"seeds/{seed}.csv", index=False)
    assert shell.advised("seeds") == [RIGHT_SCORES]


def test_splits_are_found_in_paths(shell):
    LONG.assign(split=np.where(LONG["id"] < 100, "train", "test")).to_parquet(
        "parts", partition_cols="split"
    )
    assert "pass only the held-out results, 'split=test'" in shell.run("parts")
    assert shell.run("parts/split=test")[0] == 20


@pytest.mark.parametrize("form", ["t.parquet", "t.jsonl", "pandas"])
def test_splits_are_found_in_nested_fields(shell, form):
    data = SCORES.assign(
        meta=[{"z": "train" if n < 100 else "test", "tags": [n]} for n in range(120)]
    )
    data.to_parquet("t.parquet")
    data.to_json("t.jsonl", orient="records", lines=True)
    data = data if form == "pandas" else form
    with pytest.raises(riskproof.InputError, match=r"where={'meta\.z': 'test'}"):
        riskproof.certify(data, scores=True)
    assert riskproof.certify(data, scores=True, where={"meta.z": "test"}).examples == 20


@pytest.mark.parametrize("name", ["few_shot", "gpt_response", "run_1", "y", "baseline"])
def test_an_ordinary_name_is_a_candidates(name):
    result = riskproof.certify(CLASSES.rename(columns={"a": name}))
    assert [c.name for c in result.candidates] == [name, "b"]


def test_a_candidate_that_always_fails_was_still_tried():
    assert riskproof.certify(WORDS.assign(c="refused", d=None), missing="error").tried == 4


def test_a_leaderboard_may_have_other_numbers():
    board = BOARD | {"GFLOPs": [4.1, 17.5], "lr": [0.01, 0.1], "ci_low": ["87.1%", "85.0%"]}
    assert riskproof.certify(board, examples=500).winner.errors == 50


def test_every_file_in_a_folder_is_read_or_named(shell):
    folder = Path("mixed-folder")
    (folder / "README.md").write_text("# Runs\n\nTwo models.\n")
    (folder / "config.json").write_text('{"rate": 0.1, "layers": [8, 8]}')
    (folder / "older").mkdir()
    (folder / "older/log.csv").write_text("step,lr\n1,0.1\n2,0.1\n")
    shutil.copy(folder / "a.jsonl", folder / "older/c.txt")
    assert main(["certify", "mixed-folder", "--out", "mixed-folder/cert.json"]) == 0
    assert main(["certify", "mixed-folder", "--out", "mixed-folder/cert.json"]) == 0
    assert main(["certify", "mixed-folder", "--out", "mixed-folder/b.json"]) == 2
    assert shell.run("mixed-folder") == (50, {"a": 25, "b": 5, "c": 25})
    assert re.search("Skipped 4 files .*README.md.*cert.json.*config.json.*log.csv", shell.printed)
    (folder / "d.json").write_text('[{"id": 0, "corr')
    assert "d.json: line 1 is not valid JSON" in shell.run("mixed-folder")
