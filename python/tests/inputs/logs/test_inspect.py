"""Logs of Inspect."""

import json

import pytest
from harness_logs import AS_ERRORS, advice, count, notes, only, read, refusal, save

from riskproof.inputs.refusal import Check


def inspect_log(path, values=("C", "I"), status="success", samples=(), results=None, **spec):
    """The real log with a sample for each value, these changes to its samples and its spec, and
    these results in place of its own."""
    log = json.loads(only("inspect/json/*").read_text())
    log["status"], log["results"], changes = status, results, dict(samples)
    log["samples"] = [
        log["samples"][0]
        | {"id": n, "input": f"Question {n}", "scores": {"match": {"value": value}}}
        | changes.get(n, {})
        for n, value in enumerate(values)
    ]
    dataset = {"sample_ids": [sample["id"] for sample in log["samples"]]}
    log["eval"] |= {"model": "m", "task_id": path, "dataset": dataset, "config": {}, **spec}
    return save(path, log)


def test_inspects_words_are_scores_and_others_are_refused():
    assert read(inspect_log("a.json", ["Yes", "no", "0.25", False])) == (4, {"m": 2.75})
    assert "row 2 has 'maybe' for 'match', which is no" in refusal(
        inspect_log("a.json", ["C", "maybe"])
    )
    assert "1 of 2 answers" in refusal(inspect_log("a.json", ["C", float("nan")]))
    assert "1 of 2 answers" in refusal(inspect_log("a.json", samples={0: {"error": {"a": 1}}}))
    assert "log of Inspect" in refusal(inspect_log("a.json", samples={0: {"scores": [1]}}))


def summary(accuracy, scorer="match", **more):
    metrics = {"accuracy": {"value": accuracy}}
    return {"scores": [{"name": scorer, "scorer": scorer, "metrics": metrics, **more}]}


def test_the_headline_must_be_everyones():
    both = {0: {"scores": {"match": {"value": "I"}, "judge": {"value": "C"}}}}
    judged = inspect_log("a.json", "C", samples=both, results=summary(1, "judge"))
    assert read(judged) == (1, {"m": 0})
    matched = inspect_log("b.json", "C", samples=both, results=summary(0), model="n")
    assert advice([judged, matched], Check.WHICH_METRIC) == [{"value": "match"}, {"value": "judge"}]


def test_the_headline_of_a_dictionary_is_taken():
    assert read("inspect/dictionary") == (5, {"mockllm/bad": 4, "mockllm/good": 1})


def test_a_mean_that_is_not_inspects_is_refused():
    assert read(inspect_log("a.json", "CCI", results=summary(2 / 3))) == (3, {"m": 1})
    log = inspect_log("a.json", "CCI", results=summary(0.6))
    assert "have the mean 0.666667, but Inspect reports 0.6;" in refusal(log)
    assert advice(log, Check.UNLIKE_SUMMARY) == []


def test_a_figure_that_no_reducer_could_give_is_refused():
    log = inspect_log("a.json", ["yes"] * 3 + ["no"], results=summary(0.25, reducer="max"))
    assert advice(log, Check.UNLIKE_SUMMARY) == [{"value": "match", "losses": True}]


def test_a_headline_that_is_no_mean_is_asked_about():
    [first, _] = advice("inspect/own-metric", Check.UNLIKE_SUMMARY)
    assert first == {"value": "match", "scores": True}
    assert read("inspect/own-metric", **first) == (5, {"mockllm/good": 1})
    assert "it takes the 'worst' of the scores" in notes("inspect/own-metric", **first)


def test_the_scores_of_perplexity_are_losses():
    logs, scale = "inspect/perplexity", {"range": (0, 5)}
    assert read(logs, **scale) == (5, {"mockllm/bad": 3, "mockllm/good": 0.75})
    assert "negative log-likelihoods" in refusal(logs, value="perplexity", scores=True, **scale)


def test_scores_made_under_score_on_error_count():
    assert read("inspect/score-on-error") == (5, {"mockllm/good": 1})
    assert "counted the scores of 2 samples in error" in notes("inspect/score-on-error")


def test_an_invalidated_sample_is_missing_though_inspect_still_counts_it():
    log = "cases/inspect-retried/good-invalidated.eval"
    assert advice(log, Check.MISSING_RESULTS)[0] == {"missing": "unknown"}
    assert "0.9 for 'mockllm/good' on 'quiz': it gives a score to 1" in notes(log, **AS_ERRORS)


def test_the_first_samples_need_shuffled():
    assert advice("inspect/limit", Check.NOT_SHUFFLED) == [{"shuffled": True}]
    assert read("inspect/limit", shuffled=True) == (3, {"mockllm/good": 0})


def test_shards_are_a_part_only_if_some_are_left_out():
    assert read("cases/inspect-shards/good.shards") == (40, {"mockllm/good": 4})
    assert "20 questions of 40" in refusal("cases/inspect-shards/good.shards/0")


def test_a_run_that_stopped_early_is_read_as_far_as_it_went():
    logs, options = "inspect/stopped-after-3", {"shuffled": True, "anytime": True}
    assert advice(logs, Check.NOT_SHUFFLED) == [options]
    assert read(logs, **options) == (3, {"mockllm/bad": 2, "mockllm/good": 0})


def test_only_the_first_epoch_of_a_run_that_stopped_early_is_read():
    """To try again after each failure would otherwise count half of it as a success."""
    retried = {2: {"id": 1, "epoch": 2, "input": "Question 1"}}
    stops = {"early_stopping": {"early_stops": [{"id": 0, "epoch": 2}]}}
    results = summary(0.75) | stops
    log = inspect_log("a.json", "CIC", samples=retried, results=results, config={"epochs": 2})
    assert read(log, anytime=True) == (2, {"m": 1})
    assert "it averages the epochs that it did not skip" in notes(log, anytime=True)


def test_early_stopping_that_passes_over_samples_is_refused():
    stops = {"early_stopping": {"early_stops": [{"id": 5, "epoch": 1}]}}
    log = inspect_log("a.json", results=stops, dataset={"sample_ids": [0, 5, 1]})
    assert "passed over some samples" in refusal(log, anytime=True, shuffled=True)


def test_images_that_were_not_logged_neither_merge_samples_nor_tell_runs_apart():
    assert read("inspect/images/good.eval") == (5, {"mockllm/good": 1})
    assert read("inspect/images") == (5, {"mockllm/bad": 4, "mockllm/good": 1})


@pytest.mark.parametrize(
    ("image", "examples"), [("data:image/png;base64,AA", 2), ("cat.png", 3), ("attachment://a", 3)]
)
def test_only_an_image_itself_makes_two_ids_one_question(image, examples):
    asked = {"input": [{"content": [{"text": "What is it?"}, {"image": image}]}]}
    assert read(inspect_log("a.json", "CIC", samples={0: asked, 1: asked}))[0] == examples


def test_a_text_that_every_id_has_is_a_placeholder():
    samples = {n: {"input": "unused"} for n in range(3)}
    assert read(inspect_log("a.json", "CIC", samples=samples)) == (3, {"m": 1})


def test_one_id_cannot_have_two_questions():
    other = inspect_log("b.json", samples={1: {"input": "A secret"}}, model="n")
    message = refusal([inspect_log("a.json"), other])
    assert "the question with the id 'sums/1' differs" in message
    assert "secret" not in message


def test_arguments_make_tasks_if_they_change_the_questions_and_else_candidates():
    logs = [
        inspect_log(
            f"{subject}-{hints}.json",
            "CC" if hints else "CI",
            samples={n: {"input": f"{subject} {n}"} for n in range(2)},
            task_args={"subject": subject, "hints": hints},
        )
        for subject in ("law", "math")
        for hints in (0, 1)
    ]
    assert read(logs) == (4, {"m/hints=0": 2, "m/hints=1": 0})
    assert count(logs, by="task").strata.keys() == {"sums:subject=law", "sums:subject=math"}


def test_metadata_gets_the_checks_of_a_tables_columns():
    def log_with(name, values):
        samples = {n: {"metadata": {name: value}} for n, value in enumerate(values)}
        return inspect_log("a.json", "CICC", samples=samples)

    split = log_with("split", ["train", "test"] * 2)
    assert advice(split, Check.SPLIT_ROWS) == [{"where": {"metadata.split": "test"}}]
    weights = log_with("weight", [1, 2, 0.5, 1])
    assert advice(weights, Check.WEIGHTS) == [{"ignore": ["metadata.weight"]}]
    images = log_with("image_id", [7, 7, 8, None])
    assert "have the same 'metadata.image_id'" in refusal(images)
    for harmless in ([7, 8, 9, 10], [7, 7, 7, 7], [7, 8, None, None]):
        assert read(log_with("image_id", harmless)) == (4, {"m": 1})


def test_a_data_sets_own_ids_may_start_again_in_each_task():
    def log_of(task):
        samples = {n: {"input": f"{task} {n}", "metadata": {"question_id": n}} for n in range(2)}
        return inspect_log(f"{task}.json", samples=samples, task=task)

    assert read([log_of("law"), log_of("math")]) == (4, {"m": 2})


def test_a_retry_replaces_the_attempt_that_failed():
    inspect_log("runs/1.json", ["C", None], "error", task_id="t", created="1")
    inspect_log("runs/2.json", ["C", "C"], task_id="t", created="2")
    assert read("runs") == (2, {"m": 0})
    assert "another log continues or holds: 'runs/1.json'" in notes("runs")


def test_an_unfinished_run_of_unknown_size_needs_it():
    log = inspect_log("a.json", status="cancelled", dataset={})
    assert "examples=M" in refusal(log, missing="error")
    assert read(log, examples=5, missing="error") == (5, {"m": 4})


@pytest.mark.parametrize(
    ("path", "changes", "expected"),
    [
        ("runs/b.json", {"model_generate_config": {"top_p": 0.5}}, ["m", "m/top_p=0.5"]),
        ("runs/b.json", {"task_args": {"start": 2}}, ["m/start=1", "m/start=2"]),
        ("runs/b.json", {"created": "2"}, ["m/1", "m/2"]),
        ("runs/b.json", {"model_args": {"api_key": "secret"}}, ["m", "m #2"]),
        ("tuned/b.json", {}, ["m/runs", "m/tuned"]),
    ],
)
def test_runs_of_one_model_are_named_by_what_sets_them_apart(path, changes, expected):
    first = inspect_log("runs/a.json", created="1")
    second = inspect_log(path, ["C", "C"], **{"created": "1", **changes})
    assert read([first, second]) == (2, dict(zip(expected, [1, 0], strict=True)))


def test_parts_of_a_task_are_one_candidate():
    rest = {n: {"id": n + 2, "input": f"Question {n + 2}"} for n in range(2)}
    assert read([inspect_log("a.json"), inspect_log("b.json", samples=rest)]) == (4, {"m": 2})


def test_reruns_that_cannot_be_paired_are_refused():
    logs = [inspect_log(f"{n}.json", task=task) for n, task in enumerate("aabbb")]
    assert "3 runs of 'b' and 2 of 'a'" in refusal(logs)


def test_a_question_under_two_ids_counts_once_unless_its_metadata_differs():
    again = {"input": "Question 0"}
    assert read(inspect_log("a.json", "CIC", samples={1: again})) == (2, {"m": 0.5})
    apart = again | {"metadata": {"repo": "other"}}
    assert read(inspect_log("a.json", "CIC", samples={1: apart})) == (3, {"m": 1})
    assert read([inspect_log("a.json"), inspect_log("b.json", "CC", task="cot")]) == (2, {"m": 0.5})


def test_shuffled_choices_are_the_same_question():
    a = inspect_log("a.json", samples={0: {"choices": ["x", "y"], "target": "A"}})
    b = inspect_log("b.json", samples={0: {"choices": ["y", "x"], "target": "B"}}, model="n")
    assert read([a, b]) == (2, {"m": 1, "n": 1})


def test_metadata_chooses_and_groups_even_the_samples_that_a_run_lacks():
    topics = {n: {"metadata": {"topic": topic}} for n, topic in enumerate("xxy")}
    inspect_log("runs/a.json", "CIC", samples=topics)
    inspect_log("runs/b.json", "C", samples=topics, model="n", dataset={"sample_ids": [0, 1, 2]})
    assert read("runs", where={"metadata.topic": "x"}, **AS_ERRORS) == (2, {"m": 1, "n": 1})
    assert count("runs", by="metadata.topic", **AS_ERRORS).strata.keys() == {"x", "y"}
    assert count("runs", cluster="metadata.topic", **AS_ERRORS).examples == 3
