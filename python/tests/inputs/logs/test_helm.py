"""Runs of HELM."""

import json
from pathlib import Path

import pytest
from harness_logs import AS_ERRORS, EXACT, advice, edit, notes, only, read, refusal, save

from riskproof.inputs.refusal import Check


def test_helm_compares_questions_and_needs_its_run_spec():
    state = only("helm/trials/*small/scenario_state.json")
    state.write_text(state.read_text().replace("3 times", "9 times"))
    assert "'sums/id2' differs" in refusal("helm/trials")
    state.unlink()
    assert read("helm/trials", **EXACT) == (3, {"mock/large": 1.5, "mock/small": 3})
    state.with_name("run_spec.json").unlink()
    assert "no run_spec.json" in refusal("helm/trials")


def test_a_trial_is_the_same_as_a_number_or_as_text():
    stats = only("helm/trials/*large/per_instance_stats.json")
    entries = json.loads(stats.read_text())
    save(stats, [each | {"train_trial_index": str(each["train_trial_index"])} for each in entries])
    assert read(stats, **AS_ERRORS, **EXACT) == (3, {"mock/large": 1.5})


def test_an_instance_that_helm_did_not_score_is_missing():
    stats = only("helm/perturbed/*/per_instance_stats.json")
    save(stats, [each for each in json.loads(stats.read_text()) if each["instance_id"] != "id0"])
    assert "1 of 3 answers" in refusal("helm/perturbed", **EXACT)


STEADY = "helm/failed/sums-model=mock_steady"


def test_no_metric_is_taken_by_default():
    assert advice("helm/trials", Check.WHICH_METRIC) == [EXACT, {"value": "quasi_exact_match"}]


def test_a_request_that_failed_is_missing():
    assert advice("helm/failed", Check.MISSING_RESULTS, **EXACT)[0] == {"missing": "unknown"}
    assert "1 of 4 answers failed" in refusal("helm/failed", **EXACT)
    said = notes("helm/failed", **EXACT, **AS_ERRORS)
    assert "0.3333 for 'mock/flaky' on 'sums', split 'test': it gives a score to 1 missing" in said


def test_the_instances_must_be_those_of_the_summary():
    Path(STEADY, "scenario_state.json").unlink()
    assert read(STEADY, **EXACT) == (4, {"mock/steady": 1})
    edit(f"{STEADY}/per_instance_stats.json", lambda entries: entries.pop(0))
    assert "has 2 instances, but the run's own summary says 3" in refusal(STEADY, **EXACT)


def test_each_split_must_have_its_own_mean():
    def lower(stats):
        for stat in stats:
            if stat["name"] == {"name": "exact_match", "split": "valid"}:
                stat["mean"] = 0

    edit(f"{STEADY}/stats.json", lower)
    assert "have the mean 1, but HELM reports 0;" in refusal(STEADY, **EXACT)


@pytest.mark.parametrize(("more", "examples"), [({}, 3), ({"multimedia_content": {"a": "b"}}, 4)])
def test_two_instances_are_one_only_if_the_log_has_all_of_both(more, examples):
    def repeat(state):
        first, second = (each["instance"] for each in state["request_states"][:2])
        first["input"] |= more
        second.update(input=first["input"], references=first["references"])

    edit(f"{STEADY}/scenario_state.json", repeat)
    assert read(STEADY, **EXACT)[0] == examples
