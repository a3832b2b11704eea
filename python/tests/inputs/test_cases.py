"""Tables that invite a misreading: each gets the right counts, or advice that leads to them."""

import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import riskproof
from riskproof.cli import main

CASES = Path(__file__).parents[1] / "data/cases"
_OPTION = r"--[a-z]+ (?:'[^']*'|(?!(?:COL|M|VALUE)\b)[^\s,]+)"
ADVICE = re.compile(rf"(?:give|or) ({_OPTION}(?: {_OPTION})*)")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Certify, and give the examples and each candidate's errors, or else the refusal."""
    monkeypatch.chdir(shutil.copytree(CASES, tmp_path / "cases"))

    def run(arguments):
        capsys.readouterr()
        status = main(["certify", *shlex.split(arguments), "--json"])
        output, run.notes = capsys.readouterr()
        if status:
            assert (status, output) == (2, "")
            return run.notes
        found = json.loads(output)
        return found["examples"], {c["name"]: float(c["errors"]) for c in found["candidates"]}

    return run


def outcomes(run, arguments):
    """What each piece of advice in a refusal leads to."""
    refusal = run(arguments)
    return {advice: run(f"{arguments} {advice}") for advice in ADVICE.findall(refusal)}


READ = {
    "confidence.csv --scores": (100, {"confidence": 50}),
    "named-context.csv --scores": (100, {"no_context": 50, "context": 10}),
    "raw-response.csv": (50, {"a": 25, "b": 5}),
    "only.csv --only a --missing error": (100, {"a": 40}),
    "unfinished --missing error --examples 100": (100, {"a": 60, "b": 70}),
    "grand-total.csv --scores": (40, {"a": 10}),
    "mixed-folder": (50, {"a": 25, "b": 5}),
    "columns.json": (20, {"a": 5}),
    "same-questions": (40, {"a": 10}),
    "nested": (40, {"b": 20, "a": 4}),
    "label-copy.csv --ignore y_true --where label=1": (33, {"a": 8}),
    "train-score.csv --examples 100 --value val_accuracy": (100, {"forest": 35, "linear": 15}),
}
ADVISED = {
    "label-copy.csv": {
        "--ignore y_true": (100, {"a": 25}),
        "--only '*' --only y_true": (100, {"a": 25, "y_true": 0}),
    },
    "train-and-test.csv": {"--where split=test": (20, {"forest": 7, "linear": 2})},
    "codes.csv": {"--match text": (50, {"a": 40}), "--match number": (50, {"a": 0})},
    "row-copies.csv --scores": {
        "--id idx --repeats average": (20, {"a": 5}),
        "--ignore idx": (100, {"a": 25}),
    },
    "question-repeats.csv --scores": {
        "--cluster question": (100, {"a": 25}),
        "--id question --repeats average": (20, {"a": 5}),
    },
    "epochs.csv --value correct": {
        "--cluster id": (60, {"epochs": 15}),
        "--id id --repeats average": (20, {"epochs": 5}),
    },
    "clusters.csv": {
        "--cluster document_id": (200, {"a": 40}),
        "--id document_id --repeats average": (20, {"a": 4}),
    },
    "traffic.csv": {"--repeats average": (101, {"a": 1}), "--repeats draws": (200, {"a": 100})},
    "ids-restart.csv": {
        "--id task_name --id id": (150, {"a": 50}),
        "--where task_name=easy": (100, {"a": 0}),
    },
    "two-temperatures.csv": {
        "--candidate model --candidate temperature": (50, {"a/0": 5, "a/1": 25})
    },
    "two-prompts": {
        "--candidate model --candidate file": (50, {"m/stepwise": 5, "m/terse": 25}),
        "--ignore file": (50, {"m": 15}),
    },
    "unnamed-filters": {"--where filter=1": (40, {"a": 36, "b": 20})},
    "only.csv --only a": {"--missing error": (100, {"a": 40})},
}
REFUSED = {
    "train-score.csv --examples 100": "'accuracy', 'val_accuracy' could be the result",
    "regression.csv": "'a' holds quantities, not classes",
    "epochs.csv --id sample_id --value correct": "'id': '0' is also in row 2.* --id id",
    "epochs.csv --id id --id epoch": "'epoch' numbers the repeats",
    "epochs.csv --id id --repeats draws": "'epoch'.* --repeats average",
    "two-temperatures.csv --id question_id --repeats average": "'temperature'",
    "ids-restart.csv --id id": "'task_name'",
    "short-run.csv --examples 500": "'n_total': '50' is not --examples 500",
    "unfinished --examples 100": "rows for 60 examples, but --examples is 100",
    "unfinished --examples 50 --missing error": "rows for 60 examples, but --examples is 50",
    "raw-response.csv --label label": "'response' have their label among other words",
    "only.csv --where model=b": "count as tried; give --only b in its place",
    "far-cell.xlsx": "reaches to XFD5000",
}


@pytest.mark.parametrize("arguments", READ)
def test_a_case_is_read_rightly(run, arguments):
    assert run(arguments) == READ[arguments]


@pytest.mark.parametrize("arguments", ADVISED)
def test_all_the_advice_in_a_refusal_leads_to_the_right_counts(run, arguments):
    assert outcomes(run, arguments) == ADVISED[arguments]


@pytest.mark.parametrize("arguments", REFUSED)
def test_a_case_is_refused(run, arguments):
    assert re.search(REFUSED[arguments], run(arguments))


def test_pooled_tasks_are_named(run):
    assert run("tasks.csv --scores")[0] == 220
    assert "Pooled 2 values of 'task': 'big', 'small' (--by task " in run.notes


def test_no_claim_has_a_condition_that_the_input_refutes():
    result = riskproof.certify(CASES / "regressed.csv", scores=True, only="new")
    assert (result.tried, "Gap" in str(result)) == (2, False)


def test_counts_that_no_sample_can_have_are_rejected():
    with pytest.raises(riskproof.CertificateRejected, match="moments of 'b' do not fit"):
        riskproof.verify(CASES / "impossible-counts.json")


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

# The same faults under other names and in other shapes: a table, its options, and the refusal.
DISGUISED = {
    "copy": (case("label-copy", y_true="z"), "", "'z' equals the label"),
    "copy, long": (long(case("label-copy"), "id", "label", value="pred"), "", "--exclude y_true"),
    "confidence": (case("confidence", confidence="z", correct="m"), "--scores", "--ignore z"),
    "second result": (case("confidence", confidence="z"), "", "'correct', 'z' could be"),
    "weight": (SCORES.assign(weight=1), "--scores", "--ignore weight"),
    "fold": (CLASSES.assign(fold=ROWS // 40), "", "--ignore fold"),
    "verdict": ((CLASSES % 2).assign(a_correct=ROWS % 5 // 4), "", "--ignore a_correct"),
    "probability": (CLASSES.assign(z=ROWS / 121), "", "'z' holds quantities"),
    "recoded": (CLASSES.assign(z=WORDS["a"]), "", "'z' follows the label"),
    "verdict words": (SCORES.assign(z=["pass", "fail"] * 60), "--scores", "'z': 'pass' is not"),
    "metrics": (GRADED.set_axis(["f1", "bleu"], axis=1), "--scores", "--value COL"),
    "split": (case("train-and-test", split="z"), "", "--where z=test"),
    "split, unchosen": (case("train-and-test", split="z"), "--only forest", "--where z=test"),
    "split, long": (LONG.assign(z=["Train", "val"] * 120), "", "--where z=val"),
    "split, flag": (SCORES.assign(is_train=ROWS < 90), "--scores", "--where is_train=False"),
    "split, columns": (SCORES.set_axis(["id", "m_train", "m_test"], axis=1), "--scores", "splits"),
    "split, board": (pd.DataFrame(BOARD | {"z": ["train", "test"]}), "--examples 500", "z=test"),
    "score, board": (case("train-score", val_accuracy="z"), "--examples 100", "'accuracy', 'z'"),
    "size, board": (case("short-run", n_total="z"), "--examples 500", "'z': '50' is not"),
    "size, rows": (SCORES.assign(n_examples=500), "--scores", "--examples 500 --missing error"),
    "tasks, board": (
        pd.DataFrame(BOARD | {"model": ["x", "x"], "z": ["sums", "verbs"]}),
        "--examples 500",
        "--where z=sums",
    ),
    "rows as a board": (LONG.drop(columns="id"), "--examples 120", "identifies the example"),
    "free text": (case("raw-response", correct="z"), "", "among other words"),
    "regression, long": (
        long(case("regression").assign(id=range(50)), "id", "label", value="pred"),
        "",
        "quantities",
    ),
    "row copies": (case("row-copies", idx="z"), "--scores", "--id z"),
    "row copies, with ids": (case("row-copies").assign(uuid=range(100)), "--scores", "--id idx"),
    "copies of classes": (pd.concat([CLASSES.assign(z=ROWS)] * 2), "", "--id z"),
    "questions": (case("question-repeats", question="z"), "--scores", "--id z"),
    "questions, long": (long(case("question-repeats"), "id", "question"), "", "--id question"),
    "epochs alone": (case("epochs").drop(columns="id"), "", "--where epoch=1"),
    "clusters": (case("clusters", document_id="z"), "", "--id z"),
    "uneven clusters": (SCORES.assign(z=[f"p{n**0.5:.0f}" for n in ROWS]), "--scores", "--id z"),
    "numbered clusters": (LONG.assign(z=(LONG["id"] ** 0.6).astype(int) ** 2), "", "--id z"),
    "traffic, wide": (
        case("traffic").drop(columns="model").rename(columns={"correct": "a"}),
        "--scores --id question_id",
        "--repeats draws",
    ),
    "restart": (case("ids-restart", task_name="z"), "", "--id z --id id"),
    "setting": (case("two-temperatures", temperature="z"), "", "--candidate model --candidate z"),
    "candidates": (LONG.rename(columns={"model": "z"}), "", "--candidate z"),
    "other questions": (LONG.assign(question=range(240)), "", "column 'question'"),
    "ids of rows": (LONG.assign(id=range(240)), "--missing error", "no two candidates"),
    "failures": (LONG[LONG["correct"] == 0], "--missing error", "every row is a failure"),
    "successes": (LONG[LONG["correct"] == 1], "--missing error", "--examples M"),
    "means": (case("grand-total").replace("Grand Total", "Gesamt"), "--scores", "row 42 holds"),
    "means, no id": (pd.concat([GRADED, GRADED.mean().to_frame().T]), "--scores", "row 122 holds"),
    "means, long": (
        long(case("grand-total").replace("Grand Total", "Σ"), "id"),
        "",
        "row 42 holds",
    ),
    "copy, with a gap": (CLASSES.assign(z=CLASSES["label"].drop(5)), "", "nearly every row"),
    "split, one word": (LONG.assign(z=["train", "oos"] * 120), "", "--where z=oos"),
    "split, yes or no": (LONG.assign(Training=["yes", "no"] * 120), "", "--where Training=no"),
    "split, rows": (pd.DataFrame(BOARD | {"model": ["train", "test"]}), "--examples 500", "splits"),
    "size, called a detail": (case("short-run", n_total="count"), "--examples 500", "'50' is not"),
    "setting, called a detail": (
        case("two-temperatures", temperature="size"),
        "",
        "--candidate size",
    ),
    "setting, called a counter": (
        pd.concat(LONG.assign(run=r) for r in ("base", "tuned")),
        "",
        "--candidate run",
    ),
    "board, with no size": (
        pd.DataFrame({"name": [*"xy"], "accuracy": [0.8, 0.9]}),
        "",
        "--examples M",
    ),
    "time-outs": (
        SCORES.assign(z=SCORES["a"].astype(str).where(ROWS > 80, "timeout")),
        "--scores",
        "'timeout' is",
    ),
    "prices": (pd.DataFrame({"label": ROWS * 100, "a": ROWS * 100 + ROWS % 19}), "", "quantities"),
    "no results": (SCORES[["a", "b"]].drop(7).reindex(ROWS), "--scores", "row 9, .* missing"),
}
UNADVISED = {
    *("score, board", "rows as a board", "board, with no size", "ids of rows", "no results"),
    *("failures", "successes", "means", "means, no id", "means, long"),
}
"""These refusals name no option that could be given as it stands."""


@pytest.mark.parametrize("fault", DISGUISED)
def test_a_fault_is_found_under_another_name_or_in_another_shape(run, fault):
    frame, options, message = DISGUISED[fault]
    frame.to_csv("t.csv", index=False)
    assert re.search(message, run(f"t.csv {options}"))
    advised = outcomes(run, f"t.csv {options}")
    assert bool(advised) == (fault not in UNADVISED)
    for outcome in advised.values():
        assert isinstance(outcome, tuple) or not re.search(message, outcome)


SENTENCES = [f"what comes after {n} in this list" for n in ROWS]
ORDINARY = {
    "texts": (WORDS.assign(review=SENTENCES, site=["news", "wiki"] * 60), ""),
    "confidence": (WORDS.assign(confidence=ROWS / 121, latency_ms=ROWS % 7 * 100), ""),
    "verdict": (WORDS.assign(correct=WORDS["a"] == WORDS["label"]), ""),
    "sorted": (CLASSES.sort_values("label"), ""),
    "described": (SCORES.assign(text=SENTENCES, suite=[*"wxyz"] * 30, cost=0.5), "--scores"),
    "numbered": (SCORES.rename(columns={"id": "key"}), "--scores"),
    "details": (
        LONG.assign(steps=np.tile(ROWS**2 % 59, 2), wall=np.arange(240) / 7, response="B"),
        "",
    ),
    "run": (LONG.assign(run_id=LONG["model"] * 3, prompt=LONG["model"] + " says"), ""),
    "repeats": (
        pd.concat(LONG.assign(trial=n, response=f"try {n}", created_at=n) for n in range(3)),
        "",
    ),
    "prose": (SCORES.assign(text=["the train leaves", "a maths test", *SENTENCES[2:]]), "--scores"),
    "flags": (
        LONG.assign(
            is_valid_json=LONG["correct"], attempt=2 - LONG["correct"], source=LONG["model"]
        ),
        "",
    ),
    "outcomes": (
        pd.concat(
            LONG.assign(finish=np.where(LONG["id"] % 7 == n, "cut", "stop")) for n in range(3)
        ),
        "",
    ),
    "samples": (pd.concat(LONG.assign(sample_id=n) for n in range(2)), ""),
}


@pytest.mark.parametrize("table", ORDINARY)
def test_an_ordinary_table_needs_no_option(run, table):
    frame, options = ORDINARY[table]
    frame.to_csv("t.csv", index=False)
    assert run(f"t.csv {options}") == (
        120,
        {"a": 20, "b": 80} if "label" in frame else {"a": 30, "b": 40},
    )
    assert all(repr(name) in run.notes for name in frame)


def test_a_table_with_nothing_to_identify_its_examples_says_so():
    def unchecked(frame):
        return any("unchecked" in note for note in riskproof.certify(frame).notes)

    assert [unchecked(WORDS), unchecked(WORDS.assign(z=SENTENCES))] == [True, False]


def test_labels_passed_apart_are_not_a_candidate():
    frame = WORDS.rename(columns={"label": "z"})
    with pytest.raises(riskproof.InputError, match="--ignore z"):
        riskproof.certify(frame, label=frame["z"])


def test_an_index_shows_copies_of_rows_but_not_tables_put_together():
    with pytest.raises(riskproof.InputError, match="'index': '0' is also in row 0"):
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


def test_files_are_repeats_if_a_counter_says_so(run):
    Path("seeds").mkdir()
    for seed in range(2):
        LONG.assign(seed=seed).to_csv(f"seeds/{seed}.csv", index=False)
    assert run("seeds") == (120, {"a": 30, "b": 40})


def test_splits_are_found_in_paths(run):
    LONG.assign(split=np.where(LONG["id"] < 100, "train", "test")).to_parquet(
        "parts", partition_cols="split"
    )
    assert "pass only the held-out results, 'split=test'" in run("parts")
    assert run("parts/split=test")[0] == 20


@pytest.mark.parametrize("form", ["t.parquet", "t.jsonl", "pandas"])
def test_splits_are_found_in_nested_fields(run, form):
    data = SCORES.assign(
        meta=[{"z": "train" if n < 100 else "test", "tags": [n]} for n in range(120)]
    )
    data.to_parquet("t.parquet")
    data.to_json("t.jsonl", orient="records", lines=True)
    data = data if form == "pandas" else form
    with pytest.raises(riskproof.InputError, match=r"--where meta\.z=test"):
        riskproof.certify(data, scores=True)
    assert riskproof.certify(data, scores=True, where={"meta.z": "test"}).examples == 20


@pytest.mark.parametrize("name", ["few_shot", "gpt_response", "focal_loss", "run_1", "text", "y"])
def test_an_ordinary_name_is_a_candidates(name):
    result = riskproof.certify(CLASSES.rename(columns={"a": name}))
    assert [c.name for c in result.candidates] == [name, "b"]


def test_a_candidate_that_always_fails_was_still_tried():
    assert riskproof.certify(WORDS.assign(c="refused", d=None)).tried == 4


def test_a_leaderboard_may_have_other_numbers():
    board = BOARD | {"GFLOPs": [4.1, 17.5], "lr": [0.01, 0.1], "ci_low": ["87.1%", "85.0%"]}
    assert riskproof.certify(board, examples=500).winner.errors == 50


def test_every_file_in_a_folder_is_read_or_named(run):
    folder = Path("mixed-folder")
    (folder / "README.md").write_text("# Runs\n\nTwo models.\n")
    (folder / "config.json").write_text('{"rate": 0.1, "layers": [8, 8]}')
    (folder / "older").mkdir()
    (folder / "older/log.csv").write_text("step,lr\n1,0.1\n2,0.1\n")
    shutil.copy(folder / "a.jsonl", folder / "older/c.txt")
    assert main(["certify", "mixed-folder", "--out", "mixed-folder/cert.json"]) == 0
    assert main(["certify", "mixed-folder", "--out", "mixed-folder/cert.json"]) == 0
    assert main(["certify", "mixed-folder", "--out", "mixed-folder/b.json"]) == 2
    assert run("mixed-folder") == (50, {"a": 25, "b": 5, "c": 25})
    assert re.search("Skipped 4 files .*README.md.*cert.json.*config.json.*log.csv", run.notes)
    (folder / "d.json").write_text('[{"id": 0, "corr')
    assert "d.json: line 1 is not valid JSON" in run("mixed-folder")
