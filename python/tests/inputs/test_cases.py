"""Tables that invite a misreading. Each gives the right counts at once or after one refusal, or is
refused for its cause. Every command that a refusal prints is run."""

import re
from pathlib import Path

import pandas as pd
import pytest

import riskproof

THREE = {"gpt": 40, "claude": 20, "llama": 60}

AT_ONCE = {
    "confidence.csv --scores": (100, {"confidence": 50}),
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
    "compare broken-model.csv --baseline old": (400, {"old": 80, "new_a": 40, "new_b": 400}),
    "weak-model-20.csv": (20, {"a": 9, "b": 20}),
    "sorted-subjects.csv.gz --scores": (3000, {"a": 600, "b": 300}),
    "true-pred.csv": (300, {"y_pred": 87}),
    "honest-mean.csv --scores": (1000, {"a": 99.162}),
    "honest-n-words.csv": (200, {"a": 75, "b": 59}),
    "pass-fail.csv": (200, THREE),
    "merged-cells.xlsx": (200, THREE),
    "code.csv": (40, {"a": 20, "b": 20}),
    "leak.csv": (200, {"leak": 40}),
    "refusals.csv --value refused --losses": (100, {"prod": 0, "new": 5}),
}
ASKED = {
    "named-context.csv --scores": [
        (100, {"no_context": 50, "context": 10}),
        (100, {"no_context": 50}),
    ],
    "label-copy.csv": [(100, {"a": 25}), (100, {"a": 25, "y_true": 0})],
    "train-and-test.csv": [(20, {"forest": 7, "linear": 2})],
    "codes.csv": [(50, {"a": 0}), (50, {"a": 40})],
    "row-copies.csv --scores": [(20, {"a": 5}), (100, {"a": 25})],
    "question-repeats.csv --scores": [(20, {"a": 25}), (20, {"a": 5})],
    "epochs.csv": [(20, {"epochs": 5})],
    "epochs.csv --id sample_id": [(20, {"epochs": 15}), (20, {"epochs": 5})],
    "epochs.csv --id id --id epoch": [(20, {"epochs": 5}), (60, {"epochs": 15})],
    "epochs.csv --id id --repeats draws": [(20, {"epochs": 5})],
    "clusters.csv": [(20, {"a": 40}), (20, {"a": 4})],
    "traffic.csv": [(101, {"a": 1}), (200, {"a": 100})],
    "ids-restart.csv": [(150, {"a": 50}), (100, {"a": 0})],
    "two-temperatures.csv": [(50, {"a/0": 5, "a/1": 25})],
    "two-temperatures.csv --id question_id --repeats average": [(50, {"a/0": 5, "a/1": 25})],
    "two-prompts": [(50, {"m/stepwise": 5, "m/terse": 25}), (50, {"m": 15}), (100, {"m": 30})],
    "only.csv --only a": [(100, {"a": 40}), (100, {"a": 40})],
    "only.csv --where model=b": [(100, {"b": 50})],
    "train-score.csv --examples 100": [
        (100, {"forest": 35, "linear": 15}),
        (100, {"forest": 1, "linear": 9}),
    ],
    "unfinished --examples 100": [(100, {"a": 60, "b": 70}), (100, {"a": 60, "b": 70})],
    "raw-response.csv --label label": [(50, {"a": 25, "b": 5})],
    "named-reasoning.csv --scores": [
        (200, {"base": 20.5, "reasoning": 17.5}),
        (200, {"base": 20.5}),
    ],
    "sorted-by-label.csv.gz": [(3000, {"a": 900, "answer": 600}), (3000, {"a": 900})],
    "features.csv --label y_true": [(300, {"y_pred": 87})],
    "any-correct.csv --scores": [(200, THREE), (200, THREE | {"any_correct": 1})],
    "confidence-as-score.csv --scores": [
        (200, THREE),
        (200, {"gpt": 101.486, "claude": 101.61, "llama": 101.002}),
    ],
    "run-names.csv": [(200, {"gpt-4o": 40, "claude-3": 20, "llama-70b": 60})],
    "dated-versions.csv": [
        (200, {"gpt-4o/2024-05-13": 40, "gpt-4o/2024-08-06": 20, "gpt-4o/2024-11-20": 60})
    ],
    "unknown-candidate.csv": [(200, THREE), (200, {"gpt": 160, "claude": 180, "llama": 140})],
    "per-test.csv": [(20, {"per-test": 1.4})],
    "by-subject": [(100, {"large": 12, "small": 33}), (100, {"large": 88, "small": 67})],
    "subjects.csv": [(60, {"pred": 55}), (60, {"subjects": 11})],
    "unfinished-preds.csv": [
        (200, {"a": 40, "b": 109}),
        (200, {"a": 40, "b": 109}),
        (200, {"a": 40}),
    ],
}
"""What the commands give, in their order. Clusters stand for examples."""
REFUSED = {
    "regression.csv": "'a', 'b' holds quantities, not classes",
    "short-run.csv --examples 500": "'n_total' is not 500 in every row",
    "unfinished --examples 50 --missing error": "rows for 60 examples, but --examples is 50",
    "far-cell.xlsx": "reaches to XFD5000",
    "word-verdicts.csv --scores": "column 'claude': the cell holds words",
    "two-metrics --scores": "'context_recall', but .* 'answer_relevancy'",
    "two-values.csv --scores --value accuracy --value format_ok": "--value is given twice",
    "plus-minus-one.csv": "'claude' has 2 classes, as 'label' has, but they are not the same",
    "percent-format.xlsx --scores --range 0 100": "%' could be read in two ways",
    "auc-leaderboard.csv --scores --examples 200": "'AUC' is no share of examples",
    "folds.csv --scores": "one row for each 'fold'",
    "summary-on-top.csv --scores": "row 2, column 'id': 'ALL' is no id",
    "dupkey.jsonl": "'correct' appears twice",
    "pivot-two-headers.csv --scores": "pandas saves a MultiIndex",
}
"""No option settles these, so no command is printed."""
REFUSED_WITH_A_WAY_OUT = {
    "weights.csv": "'sample_weight' gives the rows different weights(?s:.*)--ignore sample_weight",
    "judge-failed.csv --scores": "'judge_failed' marks 87 (?s:.*)--ignore judge_failed",
    "loss-as-scores.csv --scores": "holds losses, not scores(?s:.*)csv --losses",
    "two-datasets.csv --examples 200": "differ in 'dataset'(?s:.*)--where dataset=mnist",
    "compare anytime-sorted.csv --scores --baseline old --anytime": "sorted by the results",
    "transposed.csv": "To read 200 candidates .* 12 examples, scores:",
    "metrics.csv": "(?s)To read 1 candidate .*To read 3 candidates",
}
SOLVED = pd.read_csv(Path(__file__).parents[1] / "data/cases/transposed.csv", index_col=0).sum()
WAYS_OUT = {
    "weights.csv": [(400, {"weights": 115})],
    "judge-failed.csv --scores": [(300, {"old": 133, "new": 64})],
    "loss-as-scores.csv --scores": [(200, {"old_loss": 40, "new_loss": 60})],
    "two-datasets.csv --examples 200": [(200, {"gpt": 40, "llama": 60}), (200, {"claude": 20})],
    "compare anytime-sorted.csv --scores --baseline old --anytime": [(200, {"old": 40, "new": 60})],
    "transposed.csv": [(12, dict(12 - SOLVED)), (12, dict(SOLVED))],
    "metrics.csv": [
        (40, {"faithfulness": 20.75}),
        (40, {"faithfulness": 20.75, "answer_relevancy": 17.76, "context_recall": 19.41}),
        (40, {"answer_relevancy": 17.76}),
    ],
}


@pytest.mark.parametrize("arguments", AT_ONCE)
def test_a_case_is_read_rightly_at_once(shell, arguments):
    assert shell.run(arguments) == AT_ONCE[arguments]


@pytest.mark.parametrize("arguments", ASKED)
def test_each_piece_of_advice_gives_the_right_counts(shell, arguments):
    assert shell.advised(arguments) == ASKED[arguments]


@pytest.mark.parametrize("arguments", REFUSED)
def test_a_case_is_refused_for_its_cause(shell, arguments):
    assert shell.advised(arguments) == []
    assert re.search(REFUSED[arguments], shell.refusal)


@pytest.mark.parametrize("arguments", REFUSED_WITH_A_WAY_OUT)
def test_a_refusal_says_what_each_way_out_reads(shell, arguments):
    assert shell.advised(arguments) == WAYS_OUT[arguments]
    assert re.search(REFUSED_WITH_A_WAY_OUT[arguments], shell.refusal)


@pytest.mark.parametrize("options", ["", "--scores"])
def test_probabilities_are_offered_their_own_metrics_and_no_other_reading(shell, options):
    [_, brier] = shell.advised(f"probability.csv {options}")
    assert re.search("csv --metric auc(?s:.*)csv --metric brier", shell.refusal)
    assert brier == (300, {"probability": 8.572431})  # as scikit-learn has it


@pytest.mark.parametrize("table", ["run-names.csv", "dated-versions.csv", "unknown-candidate.csv"])
def test_no_advice_averages_three_models(shell, table):
    assert {len(errors) for _, errors in shell.advised(table)} == {3}


def test_a_model_that_is_wrong_on_every_row_fails_the_gate(shell):
    shell.run("compare broken-model.csv --baseline old --max-regression 0.01")
    assert shell.status == 4


def test_gaps_in_the_baseline_let_no_regression_through(shell):
    advised = shell.advised(
        "compare baseline-gaps.csv --scores --baseline old --max-regression 0.01"
    )
    assert (len(advised), shell.status) == (1, 4)
    assert "--missing unknown" in shell.refusal


def test_failures_of_a_judge_may_be_emptied(shell):
    rows = pd.read_csv("judge-failed.csv")
    rows.assign(score=rows["score"].mask(rows["judge_failed"])).to_csv("t.csv", index=False)
    assert shell.advised("t.csv --scores")
    assert "[missing-results]" in shell.refusal


def test_pooled_tasks_are_named_without_their_cells(shell):
    assert shell.run("tasks.csv --scores")[0] == 220
    assert "Pooled 2 values of 'task' (--by 'task' " in shell.printed
    assert "small" not in shell.printed


def test_no_claim_has_a_condition_that_the_input_refutes(shell):
    result = riskproof.certify("regressed.csv", scores=True, only="new")
    assert (result.tried, "Gap" in str(result)) == (2, False)


def test_counts_that_no_sample_can_have_are_rejected(shell):
    with pytest.raises(riskproof.CertificateRejected, match="moments of 'b' do not fit"):
        riskproof.verify("impossible-counts.json")
