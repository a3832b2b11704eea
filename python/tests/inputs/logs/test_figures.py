"""What is read of the logs that the tools wrote, and what the report says of it."""

import pytest
from harness_logs import AS_ERRORS, EXACT, FLEXIBLE, PROMPTS, SMALL, count, notes, read, refusal
from loaded import load_losses

import riskproof
from riskproof.cli import main

FORMS = ("json", "jsonl", "csv")
READ = [
    ("inspect/epochs", {}, 4, {"mock/large": 1, **SMALL}),
    ("inspect/deflate", {}, 4, SMALL),
    ("inspect/json", {}, 4, SMALL),
    ("inspect/json", {"where": {"epoch": 2}}, 4, {"mock/small": 2}),
    ("inspect/tasks", {}, 6, {"mock/large": 1, "mock/small": 4}),
    ("inspect/tasks", {"where": {"task": "chat"}}, 2, {"mock/large": 0, "mock/small": 1}),
    ("inspect/scorers", {}, 6, {"mock/large": 3.25}),
    ("inspect/scorers", {"value": "match"}, 6, {"mock/large": 1}),
    ("inspect/scorers", {"value": "parts.short"}, 6, {"mock/large": 2}),
    ("inspect/scorers", {"value": "parts.short", "losses": True}, 6, {"mock/large": 4}),
    ("inspect/scorers", {"value": "parts.stars", "range": (0, 10)}, 6, {"mock/large": 3.9}),
    ("inspect/errored", AS_ERRORS, 4, {"mock/broken": 2}),
    ("inspect/stopped", AS_ERRORS, 4, {"mock/broken": 4}),
    ("inspect/cancelled", AS_ERRORS, 4, {"mock/slow": 3}),
    (["inspect/json", "inspect/unscored"], AS_ERRORS, 4, {"mock/large": 4, **SMALL}),
    (["inspect/json", "inspect/errored"], {"missing": "exclude"}, 4, SMALL),
    (["inspect/json", "inspect/errored"], {"exclude": "mock/broken"}, 4, SMALL),
    ("inspect/limit-shuffled", {}, 3, {"mockllm/good": 1}),
    *((f"promptfoo/repeat.{form}", {}, 3, PROMPTS) for form in FORMS),
    *(
        (f"promptfoo/errored.{form}", AS_ERRORS, 3, {"mock:broken/Double {{n}}": 2})
        for form in FORMS
    ),
    ("promptfoo/repeat.json", {"value": "score"}, 3, {k: v / 2 for k, v in PROMPTS.items()}),
    ("promptfoo/repeat.jsonl", {"value": "digits"}, 3, dict.fromkeys(PROMPTS, 0)),
    ("helm/trials", EXACT, 3, {"mock/large": 1.5, "mock/small": 3}),
    ("helm/perturbed", EXACT, 3, {"mock/large": 1}),
    ("helm/perturbed", {"where": {"perturbation": "lowercase"}, **EXACT}, 3, {"mock/large": 3}),
    ("lm_eval/mixed", FLEXIBLE, 13, {"org/large": 6, "org/small": 6}),
    (
        "lm_eval/mixed",
        {"value": "acc", "where": {"filter": "strict"}},
        13,
        {"org/large": 8, "org/small": 8},
    ),
    ("lm_eval/mixed", FLEXIBLE | {"value": "acc_norm"}, 13, {"org/large": 6, "org/small": 5}),
    ("lm_eval/mixed", {"where": {"task": "words"}}, 3, {"org/large": 1, "org/small": 1}),
    (
        "lm_eval/mixed",
        FLEXIBLE | {"value": "exact_match,acc_norm"},
        13,
        {"org/large": 6, "org/small": 5},
    ),
    ("lm_eval/0.4.5", {"value": "acc", "where": {"filter": 1}}, 10, {"org/small": 7}),
    ("lm_eval/0.4.5", {"value": "acc", "where": {"filter": 2}}, 10, {"org/small": 5}),
    ("lm_eval/0.4.2", {"value": "acc"}, 6, {"pretrained__org__small": 3}),
    ("terminal_bench", {}, 3, {"terminus/mock/bad": 1.5, "terminus/mock/good": 0.5}),
    ("swe_bench", {}, 6, {"large.run": 3, "partial.run": 5, "small.run": 5}),
    ("swe_bench", {"examples": 10}, 10, {"large.run": 7, "partial.run": 9, "small.run": 9}),
]
REFUSED = [
    (
        "inspect/errored",
        {},
        "1 of 4 answers failed, never came or got no 'match' from their judge ('sums/2'",
    ),
    ("inspect/cancelled", {}, "2 of 4 answers"),
    ("inspect/unscored", {}, "has no score for any example"),
    (["inspect/json", "inspect/other"], {}, "no two candidates were scored on one example"),
    ("inspect/no-samples", {}, "has 0 samples, but the run's own summary says 5"),
    ("inspect/dictionary", {"value": "cost"}, "does not record 'cost'"),
    ("inspect/epochs", {"repeats": "draws"}, "repeats='average'"),
    ("inspect/epochs", {"candidate": "epoch"}, "has its own candidates"),
    ("inspect/epochs", {"losses": True}, "holds scores, not losses"),
    ("inspect/epochs", {"where": {"match": 1}}, "choose the examples by their results"),
    ("inspect/epochs", {"where": {"task": "x"}}, "no task 'x'; they have 'sums'"),
    ("inspect/epochs", {"examples": 5}, "rows for 4 examples"),
    ("inspect/scorers", {"value": "parts.stars"}, "range=(0, 10)"),
    ("inspect/scorers", {"value": "x"}, "no metric 'x'; they have 'graded', 'match'"),
    ("inspect/stopped", {"where": {"target": 2}, **AS_ERRORS}, "no run got as far as"),
    *((f"promptfoo/errored.{form}", {}, "1 of 3 answers failed") for form in FORMS),
    ("promptfoo/repeat.csv", {"value": "score"}, "no metric 'score'"),
    ("lm_eval/again", {"value": "acc", "where": {"acc_norm": 1}}, "no column 'acc_norm'"),
    (["lm_eval/0.4.5", "lm_eval/mixed"], FLEXIBLE, "lacks the filter 'flexible'"),
    ("swe_bench", {"examples": 5}, "6 instances, but `examples` is 5"),
    (["swe_bench", "helm"], {}, "different harnesses"),
]
ACC = {"value": "acc"}
SAID = [
    ("inspect/epochs", {}, "Inspect: 2 models, 4 questions, 3 epochs averaged."),
    ("inspect/tasks", {}, "Inspect: 2 models, 6 questions in 2 tasks."),
    ("inspect/scorers", {}, "Took the metric 'graded', and not 'match', 'parts.short', 'parts."),
    ("inspect/best-of", {}, "3 epochs for pass@3."),
    ("inspect/best-of", {"repeats": "average"}, "on 'sums': it takes the 'max' of the"),
    ("inspect/errored", AS_ERRORS, "0.6667 for 'mock/broken' on 'sums': it leaves out 1 missing"),
    ("inspect/stopped", AS_ERRORS, "Found no summary to check the mean against"),
    ("promptfoo/errored.json", AS_ERRORS, "it gives a score to 1 missing result."),
    ("promptfoo/repeat.csv", {}, "promptfoo: 4 candidates, 3 tests, 2 repeats averaged."),
    ("promptfoo/repeat.csv", {}, "does not mark a judge's failures"),
    ("promptfoo/repeat.jsonl", {}, "Found no summary to check the mean against"),
    ("helm/trials", EXACT, "HELM: 2 models, 3 instances, 2 trials averaged."),
    ("helm/perturbed", EXACT, "Took the perturbation 'none', and not 'lowercase'"),
    ("lm_eval/again", ACC, "Took the metric 'acc' for 'pick', and not 'acc_norm'"),
    ("lm_eval/again", ACC, "They share its one run of 'words'."),
    ("terminal_bench", {}, "terminal-bench: 2 agents, 3 tasks, 2 attempts averaged."),
]
AGREEING = [
    *((f"inspect/{name}", {}) for name in ("epochs", "deflate", "json", "tasks", "dictionary")),
    ("inspect/scorers", {"value": "parts.stars", "range": (0, 10)}),
    ("promptfoo/repeat.json", {}),
    ("promptfoo/repeat.json", {"value": "score"}),
    ("helm/failed/sums-model=mock_steady", EXACT),
    ("lm_eval/mixed", FLEXIBLE),
    ("lm_eval/0.4.5", {"value": "acc", "where": {"filter": 2}}),
    ("lm_eval/0.4.2", ACC),
    ("swe_bench", {"examples": 10}),
    ("terminal_bench", {}),
]
USED = [
    ("inspect/dictionary/good.eval", "tokens", 100, 5 * 10),
    ("promptfoo/no-vars.json", "cost", 1, 0.001 + 0.002 + 0.003 + 0.004),
    ("promptfoo/no-vars.json", "tokens", 100, 10 + 11 + 12 + 13),
    ("helm/failed/sums-model=mock_steady", "seconds", 1, 0.25 + 0.5 + 0.75 + 1),
    ("terminal_bench/good", "seconds", 100, 3 * 15),
    ("terminal_bench/good", "tokens", 1000, 3 * 200),
]


@pytest.mark.parametrize(("data", "options", "examples", "errors"), READ)
def test_a_log_gives_the_tools_own_figures(data, options, examples, errors):
    assert read(data, **options) == (examples, errors)


@pytest.mark.parametrize(("data", "options", "message"), REFUSED)
def test_a_log_is_refused(data, options, message):
    assert message in refusal(data, **options)


@pytest.mark.parametrize(("data", "options", "note"), SAID)
def test_the_report_says_what_was_read(data, options, note):
    said = notes(data, **options)
    assert note in said
    assert "Skipped" not in said


@pytest.mark.parametrize(("data", "options"), AGREEING)
def test_a_log_agrees_with_the_summary_that_its_tool_wrote(data, options):
    assert "Each run agrees with its own summary." in notes(data, **options)


@pytest.mark.parametrize(("data", "name", "most", "total"), USED)
def test_cost_tokens_and_seconds_are_losses(data, name, most, total):
    errors = read(data, value=name, range=(0, most))[1]
    assert set(errors.values()) == {round(total / most, 6)}


def test_the_schema_lists_all_that_a_log_offers():
    [schema] = load_losses("inspect/dictionary")[1].schema
    assert dict(schema.offered) == {
        "parts.long": "scores",
        "parts.right": "scores",
        "tokens": "losses",
        "seconds": "losses",
    }


def test_every_question_can_be_asked_of_logs(capsys):
    assert main(["certify", "inspect/epochs"]) == 0
    assert "Inspect: 2 models" in "".join(capsys.readouterr())
    compared = riskproof.compare("inspect/epochs", baseline="mock/small")
    ranked = riskproof.rank("promptfoo/repeat.json")
    assert (compared.examples, ranked.examples, len(ranked.candidates)) == (4, 3, 4)
    assert count("inspect/tasks", by="task").strata.keys() == {"chat", "sums"}
