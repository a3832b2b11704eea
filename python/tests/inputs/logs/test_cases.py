"""Logs that are easy to misread. In each, `good` is right on 90% of the questions, `bad` on 30%."""

import pytest
from harness_logs import advice, notes, read, refusal

from riskproof.cli import main
from riskproof.inputs.refusal import Check

MOCKS = {"mockllm/good": 4, "mockllm/bad": 28}
READ = [
    ("inspect-same-scorer-twice", 40, MOCKS),
    ("inspect-headline", 40, MOCKS),
    ("inspect-files", 40, MOCKS),
    ("inspect-shards", 40, MOCKS),
    ("inspect-retried", 40, MOCKS),
    ("inspect-task-arguments", 80, {"mockllm/good": 8, "mockllm/bad": 56}),
    ("promptfoo-redacted.json", 40, {"good/p": 4, "bad/p": 28}),
    ("lmeval-image", 40, {"good": 4, "bad": 28}),
]
ASKED = [
    ("inspect-own-grades", Check.UNLIKE_SUMMARY, {"value": "hallucinated", "losses": True}, MOCKS),
    ("inspect-early-stopping", Check.STOPPED_EARLY, {"anytime": True}, MOCKS),
    ("lmeval-perplexity", Check.WHICH_METRIC, {"value": "acc"}, {"good": 4, "bad": 28}),
    ("lmeval-limit", Check.NOT_SHUFFLED, {"shuffled": True}, {"a": 2, "b": 6}),
]
REFUSED = [
    ("promptfoo-objects.csv", {}, "hides the variables of 36 tests"),
    ("lmeval-cut", {}, "has 2 documents, but the run's own summary says 6"),
    ("lmeval-no-samples", {}, "but the input has no samples of that run"),
    ("helm-no-stats", {}, "mock_large is a run of HELM with no results"),
    ("swe-cut", {"examples": 10}, "large.run.json is empty or is not valid JSON"),
]


@pytest.mark.parametrize(("case", "examples", "errors"), READ)
def test_a_case_is_read_with_no_option(case, examples, errors):
    assert read(f"cases/{case}") == (examples, errors)
    assert "Each run agrees with its own summary." in notes(f"cases/{case}")


@pytest.mark.parametrize(("case", "check", "options", "errors"), ASKED)
def test_a_case_is_read_as_its_refusal_advises(case, check, options, errors):
    assert advice(f"cases/{case}", check)[0] == options
    assert read(f"cases/{case}", **options)[1] == errors


@pytest.mark.parametrize("case", [case for case, *_ in ASKED])
def test_the_advised_command_runs(case, capsys):
    assert main(["certify", f"cases/{case}"]) == 2
    lines = capsys.readouterr().err.splitlines()
    command = next(line for line in lines if line.startswith("riskproof certify"))
    assert main(command.split()[1:]) == 0


@pytest.mark.parametrize(("case", "options", "message"), REFUSED)
def test_a_case_is_refused(case, options, message):
    assert message in refusal(f"cases/{case}", **options)


def test_a_judges_failures_are_missing_results():
    log = "cases/promptfoo-judge-down.json"
    assert "30 of 40 answers failed" in refusal(log)
    assert advice(log, Check.MISSING_RESULTS)[0] == {"missing": "unknown"}
    assert read(log, missing="exclude") == (40, {"bad/p": 28})


def test_the_scores_of_perplexity_are_log_likelihoods():
    logs, options = "cases/lmeval-perplexity", {"value": "perplexity", "range": (-10, 0)}
    assert read(logs, **options) == (40, {"good": 6.8, "bad": 23.6})
    assert "Each run agrees with its own summary." in notes(logs, **options)
    assert advice(logs, Check.WRONG_DIRECTION, **options, losses=True) == [{"losses": False}]
