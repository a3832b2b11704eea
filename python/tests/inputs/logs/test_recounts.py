"""Counting logs again for a certificate: a new one, or one that release 0.2.0 saved."""

import pytest
from harness_logs import EXACT, FLEXIBLE, edit, only, read
from loaded import load_losses

import riskproof

SAVED = {
    "inspect": "inspect/scorers",
    "inspect-limit": "inspect/limit",
    "promptfoo": "promptfoo/repeat.json",
    "helm": "helm/trials",
    "lm_eval": "lm_eval/mixed",
    "terminal_bench": "terminal_bench/bad-1/results.json",
}


@pytest.mark.parametrize("name", SAVED)
def test_a_certificate_with_no_schema_recounts_by_its_releases_defaults(name, unproved):
    riskproof.verify(f"certificates/{name}.json", data=SAVED[name])
    assert len(unproved) == 1


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("inspect/scorers", {}),
        ("inspect/tasks", {"by": "task"}),
        ("inspect/own-metric", {"value": "match", "scores": True}),
        ("inspect/stopped-after-3", {"shuffled": True, "anytime": True}),
        ("inspect/dictionary", {"value": "tokens", "range": (0, 100)}),
        ("cases/inspect-own-grades", {"value": "hallucinated", "losses": True}),
        ("lm_eval/mixed", FLEXIBLE | {"value": "acc_norm"}),
        ("helm/trials", EXACT),
        ("swe_bench", {}),
        ("terminal_bench", {}),
    ],
)
def test_a_new_certificate_recounts(data, options, unproved):
    riskproof.certify(data, **options).save("new.json")
    riskproof.verify("new.json", data=data)
    assert len(unproved) == 1


def test_a_recount_takes_the_stored_metric_and_not_the_headline():
    def add_judge(log):
        for sample in log["samples"]:
            sample["scores"]["judge"] = {"value": "C"}
        log["results"]["headline"] = {"scorer": "judge", "score": "judge", "metric": "accuracy"}

    first, stored = load_losses("inspect/json")
    edit(only("inspect/json/*"), add_judge)
    assert read("inspect/json") == (4, {"mock/small": 0})
    assert load_losses("inspect/json", stored)[0].errors == first.errors
