"""Logs of lm-evaluation-harness."""

import shutil
from pathlib import Path

import pytest
from harness_logs import EXACT, FLEXIBLE, advice, count, edit, edit_lines, only, read, refusal, save
from loaded import load_losses

from riskproof.inputs.reading import Reading, Recount
from riskproof.inputs.refusal import Check


def test_a_task_that_was_run_again_makes_a_second_whole_candidate():
    examples, errors = read("lm_eval/again", value="acc")
    assert (examples, list(errors.values())) == (9, [2, 4])
    assert all(name.startswith("org/small/20") for name in errors)


def test_models_that_share_a_folder_are_named_by_their_results():
    shutil.copytree("lm_eval/mixed/org__large", "lm_eval/mixed/org__small", dirs_exist_ok=True)
    assert read("lm_eval/mixed/org__small", **FLEXIBLE) == (13, {"org/large": 6, "org/small": 6})


def test_a_certificate_of_format_1_keeps_the_names_of_folders():
    reading = Recount.of(Reading(where=(("filter", "flexible"),)), 1, [])
    found = load_losses(sorted(Path().glob("lm_eval/mixed/*/samples_sums*")), reading)[0]
    assert (found.examples, found.errors) == (4, {"org__large": 2, "org__small": 2})


def words():
    """The samples of a task with one metric, whose mean is 2/3, and their results file."""
    log = only("lm_eval/again/*/samples_words*")
    return log, log.with_name(log.stem.replace("samples_words", "results") + ".json")


def test_a_rounding_error_above_one_is_one_and_no_more_is():
    log, results = words()
    results.unlink()
    edit_lines(log, lambda _, r: r.update(exact_match=1 + 2**-52))
    assert read(log) == (3, {"org__small": 0})
    assert "'1.001' is not" in refusal(edit_lines(log, lambda _, r: r.update(exact_match=1.001)))


def test_the_results_file_says_which_way_is_better():
    log, results = words()
    edit_lines(log, lambda _, r: r.update(toxic=r.pop("exact_match")))
    assert advice(log, Check.WHICH_METRIC) == [{"scores": True}, {"losses": True}]
    save(results, {"model_name": "m", "higher_is_better": {"words": {"toxic": False}}})
    assert read(log) == (3, {"m": 2})


def test_one_piece_of_advice_settles_both_the_metric_and_the_filter():
    first = advice("lm_eval/mixed", Check.WHICH_METRIC)[0]
    assert first == {"value": "acc", "where": {"filter": "strict"}}
    first = advice("lm_eval/mixed", Check.WHICH_METRIC, **FLEXIBLE | EXACT)[0]
    assert first == {"value": "exact_match,acc"}


def test_a_mean_that_is_not_the_harnesss_is_refused():
    log = edit_lines(words()[0], lambda _, r: r.update(exact_match=1))
    assert "have the mean 1, but lm-evaluation-harness reports 0.666667" in refusal(log)


def test_a_tasks_own_aggregation_is_asked_about():
    def aggregate(results):
        results["configs"]["words"]["metric_list"][0]["aggregation"] = "def f(x):\n  return 9"
        results["results"]["words"]["exact_match,none"] = 9

    log, results = words()
    edit(results, aggregate)
    assert advice(log, Check.UNLIKE_SUMMARY)[0] == {"value": "exact_match", "scores": True}


@pytest.mark.parametrize(("limit", "is_part"), [(6, True), (0.5, True), (7, False)])
def test_an_old_log_says_only_that_it_had_a_limit(limit, is_part):
    edit("lm_eval/0.4.2/results.json", lambda results: results["config"].update(limit=limit))
    if is_part:
        assert "6 questions of a larger set" in refusal("lm_eval/0.4.2", value="acc")
    else:
        assert read("lm_eval/0.4.2", value="acc")[0] == 6


def test_a_results_file_alone_is_no_table():
    folder = "cases/lmeval-no-samples/org__large"
    assert "run that with --log_samples" in refusal(only(f"{folder}/results*"))
    assert "no log with the result of each example" in refusal(folder)


def test_only_the_tasks_that_are_read_need_their_samples():
    for samples in Path().glob("lm_eval/mixed/*/samples_pick*"):
        samples.unlink()
    assert "reports 'pick', but the input has no samples" in refusal("lm_eval/mixed")
    assert read("lm_eval/mixed", where={"task": "words"})[0] == 3
    assert read(sorted(Path().glob("lm_eval/mixed/*/samples_words*")))[0] == 3


@pytest.mark.parametrize(
    ("content", "examples"),
    [("Why?", 2), ("images/1.PNG", 3), ("<PIL.Image.Image image mode=RGB at 0x7F00>", 3)],
)
def test_documents_are_one_question_only_if_they_are_whole(content, examples):
    def repeat(number, record):
        if number < 2:
            record.update(doc={"content": content}, doc_hash="h")

    assert read(edit_lines(words()[0], repeat))[0] == examples


def test_documents_of_one_dialogue_are_a_cluster():
    logs = "cases/lmeval-image"
    for log in Path(logs).glob("*/samples*"):
        edit_lines(log, lambda n, r: r["doc"].update(dialogue_id=f"secret {n // 4}"))
    assert advice(logs, Check.SHARED_ID)[0] == {"cluster": "doc.dialogue_id"}
    assert "secret" not in refusal(logs)
    assert count(logs, cluster="doc.dialogue_id").clusters == 10
    assert read(logs, ignore="doc.dialogue_id") == (40, {"bad": 28, "good": 4})
