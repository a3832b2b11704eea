"""The logs of evaluation harnesses. `data/logs/README.md` says how they were made."""

import csv
import gzip
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from loaded import load_losses

import riskproof
from riskproof.cli import main
from riskproof.inputs.reading import Reading, Recount

LOGS = Path(__file__).parents[1] / "data/logs"


@pytest.fixture(autouse=True)
def copied_logs(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(LOGS, tmp_path / "logs"))


def count(data, scores=False, losses=False, **options):
    return load_losses(data, scores=scores, losses=losses, **options)[0]


def read(data, **options):
    found = count(data, **options)
    return found.examples, {name: round(float(e), 6) for name, e in found.errors.items()}


def refusal(data, **options):
    with pytest.raises(riskproof.InputError) as caught:
        count(data, **options)
    return str(caught.value)


def notes(data, **options):
    return "\n".join(count(data, **options).notes)


def save(path, document):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(document))
    return path


def only(pattern):
    [path] = Path().glob(pattern)
    return path


SMALL = {"mock/small": 2.666667}
PROMPTS = {
    "small/Double {{n}}": 3,
    "small/Think, then double {{n}}": 1.5,
    "large/Double {{n}}": 1,
    "large/Think, then double {{n}}": 1,
}
AS_ERRORS, FLEXIBLE = {"missing": "error"}, {"where": {"filter": "flexible"}}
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
    *((f"promptfoo/repeat.{form}", {}, 3, PROMPTS) for form in FORMS),
    *(
        (f"promptfoo/errored.{form}", AS_ERRORS, 3, {"mock:broken/Double {{n}}": 2})
        for form in FORMS
    ),
    ("promptfoo/repeat.json", {"value": "score"}, 3, {k: v / 2 for k, v in PROMPTS.items()}),
    ("promptfoo/repeat.jsonl", {"value": "digits"}, 3, dict.fromkeys(PROMPTS, 0)),
    ("helm/trials", {}, 3, {"mock/large": 1.5, "mock/small": 3}),
    ("helm/perturbed", {}, 3, {"mock/large": 1}),
    ("helm/perturbed", {"where": {"perturbation": "lowercase"}}, 3, {"mock/large": 3}),
    ("lm_eval/mixed", FLEXIBLE, 13, {"org/large": 6, "org/small": 6}),
    ("lm_eval/mixed", {"where": {"filter": "strict"}}, 13, {"org/large": 8, "org/small": 8}),
    ("lm_eval/mixed", {"value": "acc_norm", **FLEXIBLE}, 13, {"org/large": 6, "org/small": 5}),
    ("lm_eval/mixed", {"where": {"task": "words"}}, 3, {"org/large": 1, "org/small": 1}),
    (
        "lm_eval/mixed",
        {"value": "exact_match,acc_norm", **FLEXIBLE},
        13,
        {"org/large": 6, "org/small": 5},
    ),
    ("lm_eval/0.4.5", {"where": {"filter": 1}}, 10, {"org/small": 7}),
    ("lm_eval/0.4.5", {"where": {"filter": 2}}, 10, {"org/small": 5}),
    ("lm_eval/0.4.2", {}, 6, {"pretrained__org__small": 3}),
    ("swe_bench", {}, 6, {"large.run": 3, "partial.run": 5, "small.run": 5}),
    ("swe_bench", {"examples": 10}, 10, {"large.run": 7, "partial.run": 9, "small.run": 9}),
]
REFUSED = [
    ("inspect/errored", {}, "1 of 4 answers failed, never came or got no 'match' ('sums/2'"),
    ("inspect/cancelled", {}, "2 of 4 answers"),
    ("inspect/unscored", {}, "has no score for any example"),
    (["inspect/json", "inspect/other"], {}, "the question with the id 'sums/1' differs"),
    ("inspect/epochs", {"repeats": "draws"}, "--repeats average, as they are repeats"),
    ("inspect/epochs", {"candidate": "epoch"}, "leave out --candidate"),
    ("inspect/epochs", {"losses": True}, "holds scores, not losses"),
    ("inspect/epochs", {"where": {"match": 1}}, "choose the examples by their results"),
    ("inspect/epochs", {"where": {"task": "x"}}, "no task 'x'; they have 'sums'"),
    ("inspect/epochs", {"examples": 5}, "rows for 4 examples"),
    ("inspect/scorers", {"value": "parts.stars"}, "--range"),
    ("inspect/scorers", {"value": "x"}, "no metric 'x'; they have 'graded', 'match'"),
    ("inspect/stopped", {"where": {"target": 2}, **AS_ERRORS}, "no run got as far as"),
    *((f"promptfoo/errored.{form}", {}, "1 of 3 answers failed") for form in FORMS),
    ("promptfoo/repeat.csv", {"value": "score"}, "no metric 'score'"),
    ("lm_eval/mixed", {}, "give --where filter=strict"),
    ("lm_eval/mixed", {"value": "exact_match", **FLEXIBLE}, "give --value exact_match,acc "),
    ("lm_eval/again", {"where": {"acc_norm": 1}}, "no column 'acc_norm'"),
    ("lm_eval/0.4.5", {}, "give --where filter=1"),
    (["lm_eval/0.4.5", "lm_eval/mixed"], FLEXIBLE, "lacks the filter 'flexible'"),
    ("swe_bench", {"examples": 5}, "6 instances, but --examples is 5"),
    (["swe_bench", "helm"], {}, "different harnesses"),
]
SAID = [
    ("inspect/epochs", "Inspect: 2 models, 4 questions, 3 epochs averaged."),
    ("inspect/tasks", "Inspect: 2 models, 6 questions in 2 tasks."),
    ("inspect/scorers", "Took the metric 'graded', and not 'match', 'parts.short', 'parts.stars'"),
    ("inspect/best-of", "where Inspect took their 'max'"),
    ("promptfoo/repeat.csv", "promptfoo: 4 candidates, 3 tests, 2 repeats averaged."),
    ("helm/trials", "HELM: 2 models, 3 instances, 2 trials averaged."),
    ("helm/perturbed", "Took the perturbation 'none', and not 'lowercase'"),
    ("lm_eval/again", "Took the metric 'acc' for 'pick', and not 'acc_norm'"),
    ("lm_eval/again", "They share its one run of 'words'."),
]


@pytest.mark.parametrize(("data", "options", "examples", "errors"), READ)
def test_a_log_gives_the_tools_own_figures(data, options, examples, errors):
    assert read(data, **options) == (examples, errors)


@pytest.mark.parametrize(("data", "options", "message"), REFUSED)
def test_a_log_is_refused(data, options, message):
    assert message in refusal(data, **options)


@pytest.mark.parametrize(("data", "note"), SAID)
def test_the_report_says_what_was_read(data, note):
    assert note in (said := notes(data))
    assert "Skipped" not in said


def test_every_question_can_be_asked_of_logs(capsys):
    assert main(["certify", "inspect/epochs"]) == 0
    assert "Inspect: 2 models" in "".join(capsys.readouterr())
    compared = riskproof.compare("inspect/epochs", baseline="mock/small")
    ranked = riskproof.rank("promptfoo/repeat.json")
    assert (compared.examples, ranked.examples, len(ranked.candidates)) == (4, 3, 4)
    assert count("inspect/tasks", by="task").layers.keys() == {"chat", "sums"}


@pytest.mark.parametrize("data", ["inspect/scorers", "lm_eval/again", "helm/trials", "swe_bench"])
def test_the_recorded_reading_counts_the_same_again(data):
    first, recorded = load_losses(data, Reading())
    assert load_losses(data, recorded)[0].errors == first.errors


def test_other_files_beside_logs_are_named_or_refused():
    save("inspect/json/data/questions.json", [{"id": 1, "correct": 1}, {"id": 2, "correct": 0}])
    assert "Skipped 1 file beside the logs" in notes("inspect/json")
    Path("inspect/json/more.csv").write_text("id,correct\n1,1\n")
    assert "more.csv is not" in refusal("inspect/json")


def test_an_output_cannot_replace_a_log():
    before = (log := only("inspect/json/*")).read_bytes()
    assert main(["certify", "inspect/json", "--out", str(log)]) == 2
    assert log.read_bytes() == before


def test_a_compressed_log_is_read():
    Path("a.jsonl.gz").write_bytes(gzip.compress(Path("promptfoo/repeat.jsonl").read_bytes()))
    assert read("a.jsonl.gz") == (3, PROMPTS)


@pytest.mark.parametrize("folder", ["scorers", "deflate"])
@pytest.mark.parametrize("damage", ["cut", "zeroed", "emptied"])
def test_a_damaged_archive_is_refused_and_not_skipped(folder, damage):
    content = (log := only(f"inspect/{folder}/*")).read_bytes()
    at = content.index(b"samples/") + 200
    zeroed = content[:at] + bytes(8) + content[at + 8 :]
    log.write_bytes({"cut": content[:at], "zeroed": zeroed, "emptied": b""}[damage])
    assert "log of Inspect" in refusal("inspect")


@pytest.mark.parametrize(
    ("event", "is_read"),
    [(b"NaN", True), (rb'"\ud83d"', True), (b'"\xff"', False), (b"[1,", False)],
)
def test_the_events_of_an_archive_must_be_json_as_python_writes_it(event, is_read):
    log = only("inspect/deflate/*")
    with zipfile.ZipFile(log) as real, zipfile.ZipFile("a.eval", "w") as changed:
        for name in real.namelist():
            changed.writestr(
                name,
                real.read(name).replace(
                    b"{", b'{"unread": %s,' % event, name.startswith("samples/")
                ),
            )
    if is_read:
        assert read("a.eval") == (4, SMALL)
    else:
        assert "log of Inspect" in refusal("a.eval")


@pytest.mark.parametrize(
    "pattern",
    [
        "inspect/json/*",
        "promptfoo/repeat.json",
        "helm/trials/*small/per*",
        "helm/trials/*small/scenario_state.json",
    ],
)
@pytest.mark.parametrize("kept", ['"a:b"', r'"\u003a"', "NaN"])
def test_a_repeated_key_anywhere_in_a_document_is_refused(pattern, kept):
    log = only(pattern)
    data = log.parent if "helm" in pattern else log
    expected = read(data)
    start, _, end = json.dumps(json.loads(log.read_text())).rpartition('{"')
    log.write_text(f'{start}{{"x": {kept}, "{end}')
    assert read(data) == expected
    log.write_text(f'{start}{{"x": 0, "x": {kept}, "{end}')
    assert "the key 'x' appears twice" in refusal(data)


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        ("inspect/json", "inspect log convert LOG --to eval"),
        ("promptfoo/repeat.json", "save it as JSONL"),
        ("helm/trials", "run fewer instances"),
    ],
)
def test_a_log_past_the_limit_is_refused_with_advice_for_its_tool(monkeypatch, data, advice):
    monkeypatch.setattr("riskproof.inputs.formats.json_text.MAX_VALUE_BYTES", 10_000)
    assert advice in refusal(data)


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_lines_keep_their_numbers_from_chunk_to_chunk(monkeypatch, ending):
    monkeypatch.setattr("riskproof.inputs.formats.json_text.CHUNK_BYTES", 1000)
    lines = Path("promptfoo/repeat.jsonl").read_bytes().splitlines()
    Path("a.jsonl").write_bytes(ending.join([*lines[:9], b"", *lines[9:]]))
    assert read("a.jsonl") == (3, PROMPTS)
    Path("a.jsonl").write_bytes(ending.join([*lines[:9], b"", *lines[9:20], b"{", *lines[20:]]))
    assert "line 22 is not valid JSON" in refusal("a.jsonl")


def inspect_log(path, values=("C", "I"), status="success", samples=(), **spec):
    """The real log, with a sample for each value, and these changes to the samples and the spec."""
    log = json.loads(only("inspect/json/*").read_text())
    log["status"], changes = status, dict(samples)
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
    assert "'maybe' is not from 0 to 1" in refusal(inspect_log("a.json", ["C", "maybe"]))
    assert "1 of 2 answers" in refusal(inspect_log("a.json", ["C", float("nan")]))
    assert "1 of 2 answers" in refusal(inspect_log("a.json", samples={0: {"error": {"a": 1}}}))
    assert "log of Inspect" in refusal(inspect_log("a.json", samples={0: {"scores": [1]}}))


def test_a_declared_headline_is_taken_and_must_be_everyones():
    both = {0: {"scores": {"match": {"value": "I"}, "judge": {"value": "C"}}}}
    judged = inspect_log("a.json", ["C"], samples=both, headline_metric={"scorer": "judge"})
    assert read(judged) == (1, {"m": 0})
    assert "give --value" in refusal([judged, inspect_log("b.json", ["C"], model="n")])


def test_a_retry_replaces_the_attempt_that_failed():
    inspect_log("runs/1.json", ["C", None], "error", task_id="t", created="1")
    inspect_log("runs/2.json", ["C", "C"], task_id="t", created="2")
    assert read("runs") == (2, {"m": 0})
    assert "another log continues: 'runs/1.json'" in notes("runs")


def test_an_unfinished_run_of_unknown_size_needs_it():
    log = inspect_log("a.json", status="cancelled", dataset={})
    assert "--examples M" in refusal(log, missing="error")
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
    assert count("runs", by="metadata.topic", **AS_ERRORS).layers.keys() == {"x", "y"}
    assert count("runs", cluster="metadata.topic", **AS_ERRORS).examples == 3


def edit_lines(path, change):
    records = list(map(json.loads, Path(path).read_text().splitlines()))
    for number, record in enumerate(records):
        change(number, record)
    Path(path).write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def test_promptfoos_own_variables_make_no_new_tests():
    log = edit_lines(
        "promptfoo/repeat.jsonl", lambda n, r: r["testCase"]["vars"].update(sessionId=n)
    )
    assert read(log) == (3, PROMPTS)


def test_providers_with_one_name_stay_apart():
    log = edit_lines("promptfoo/repeat.jsonl", lambda _, r: r.update(provider={"id": "p"}))
    assert sorted(read(log)[1].values()) == sorted(PROMPTS.values())


def test_a_test_with_no_assertion_has_no_result():
    passed = {"success": True, "gradingResult": {"pass": True, "reason": "No assertions"}}
    assert "6 of 6" in refusal(edit_lines("promptfoo/repeat.jsonl", lambda _, r: r.update(passed)))


OLD_CSV = (
    "n,label,[a] Add,[b] Add,mine\n"
    "1,2,[PASS] (1.00) 2,[FAIL] (0.00) 3,2\n"
    "2,4,[PASS] (1.00) 4,[PASS] (1.00) 4,5\n"
)


@pytest.mark.parametrize("options", [{}, {"id": "n"}, {"scores": True}])
def test_promptfoos_csv_with_verdicts_inside_the_answers_is_refused(options):
    Path("a.csv").write_text(OLD_CSV)
    assert "'[a] Add' is not followed by the columns 'Status'" in refusal("a.csv", **options)
    Path("b.csv").write_text(OLD_CSV.replace("[a] Add,[b] Add", "Add,Sum"))
    assert "'Add' is not followed" in refusal("b.csv", **options)


def test_a_table_that_resembles_promptfoos_is_read():
    Path("a.csv").write_text(OLD_CSV)
    assert read("a.csv", only="mine") == (2, {"mine": 1})
    Path("b.csv").write_text("id,correct,notes\n1,1,[PASS] fine\n2,0,[FAIL] short\n")
    assert read("b.csv") == (2, {"b": 1})
    Path("c.csv").write_text("label,judge_a\n[PASS],[PASS]\n[FAIL],[PASS]\n")
    assert read("c.csv") == (2, {"judge_a": 1})


@pytest.mark.parametrize("lost", [[4], [12], [4, 12, 20, 28]])
def test_a_prompt_that_has_lost_its_status_is_not_dropped(lost):
    rows = csv.reader(Path("promptfoo/repeat.csv").read_text().splitlines())
    with Path("a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([c for p, c in enumerate(row) if p not in lost] for row in rows)
    assert "is not followed by the columns" in refusal("a.csv")


def test_promptfoos_csv_is_known_with_its_header_in_capitals():
    header, rest = Path("promptfoo/repeat.csv").read_text().split("\n", 1)
    Path("a.csv").write_text(f"{header.upper()}\n{rest}")
    assert read("a.csv") == (3, {name.upper(): errors for name, errors in PROMPTS.items()})


def test_a_header_alone_or_an_endless_total_is_refused():
    Path("a.csv").write_text(Path("promptfoo/repeat.csv").read_text().splitlines()[0])
    assert "has no examples" in refusal("a.csv")
    assert "cannot read" in refusal(save("a.json", {"resolved": [], "total_instances": 1e999}))


def test_helm_compares_questions_and_needs_its_run_spec():
    state = only("helm/trials/*small/scenario_state.json")
    state.write_text(state.read_text().replace("3 times", "9 times"))
    assert "'sums/id2' differs" in refusal("helm/trials")
    state.unlink()
    assert read("helm/trials") == (3, {"mock/large": 1.5, "mock/small": 3})
    state.with_name("run_spec.json").unlink()
    assert "no run_spec.json" in refusal("helm/trials")


def test_a_trial_is_the_same_as_a_number_or_as_text():
    stats = only("helm/trials/*large/per_instance_stats.json")
    entries = json.loads(stats.read_text())
    save(stats, [each | {"train_trial_index": str(each["train_trial_index"])} for each in entries])
    assert read(stats, **AS_ERRORS) == (3, {"mock/large": 1.5})


def test_an_instance_that_helm_did_not_score_is_missing():
    stats = only("helm/perturbed/*/per_instance_stats.json")
    save(stats, [each for each in json.loads(stats.read_text()) if each["instance_id"] != "id0"])
    assert "1 of 3 answers" in refusal("helm/perturbed")


def test_a_task_that_was_run_again_makes_a_second_whole_candidate():
    examples, errors = read("lm_eval/again")
    assert (examples, list(errors.values())) == (9, [2, 4])
    assert all(name.startswith("org/small/20") for name in errors)


def test_models_that_share_a_folder_are_named_by_their_results():
    shutil.copytree("lm_eval/mixed/org__large", "lm_eval/mixed/org__small", dirs_exist_ok=True)
    assert read("lm_eval/mixed/org__small", **FLEXIBLE) == (13, {"org/large": 6, "org/small": 6})


def test_a_certificate_of_format_1_keeps_the_names_of_folders():
    reading = Recount.of(Reading(where=(("filter", "flexible"),)), 1, [])
    found = load_losses(sorted(Path().glob("lm_eval/mixed/*/samples_sums*")), reading)[0]
    assert (found.examples, found.errors) == (4, {"org__large": 2, "org__small": 2})


def test_a_rounding_error_above_one_is_one_and_no_more_is():
    log = only("lm_eval/again/*/samples_words*")
    assert read(edit_lines(log, lambda _, r: r.update(exact_match=1 + 2**-52)))[1] == {
        "org/small": 0
    }
    assert "'1.001' is not" in refusal(edit_lines(log, lambda _, r: r.update(exact_match=1.001)))


def test_the_results_file_says_which_way_is_better():
    log = edit_lines(
        only("lm_eval/again/*/samples_words*"), lambda _, r: r.update(toxic=r.pop("exact_match"))
    )
    assert "say whether 'toxic' holds" in refusal(log)
    results = log.with_name(log.stem.replace("samples_words", "results") + ".json")
    save(results, {"model_name": "m", "higher_is_better": {"words": {"toxic": False}}})
    assert read(log) == (3, {"m": 2})


A, B = ["x__y-1", "x__y-2"], ["x__y-3"]
LISTS = {
    "named": {"a.json": {"resolved": A, "no_logs": B}, "b.json": {"resolved_ids": B}},
    "nested": {f"{k}/results/results.json": {"resolved": v} for k, v in [("a", A), ("b", B)]},
    "bare": {"a.json": A, "b.json": B},
    "other ids": {"a.json": ["t1", "t2"], "b.json": ["t3"]},
    "by run": {"all.json": {"a": A, "b": B}},
    "maps": {f"{k}.json": {i: {"resolved": True} for i in v} for k, v in [("a", A), ("b", B)]},
    "by instance": {
        f"{k}/{i}/report.json": {i: {"resolved": True}} for k, v in [("a", A), ("b", B)] for i in v
    },
}


@pytest.mark.parametrize("shape", LISTS)
def test_resolved_ids_need_the_size_of_the_benchmark(shape):
    for path, document in LISTS[shape].items():
        save(f"runs/{path}", document)
    found = count("runs", examples=10)
    assert (found.examples, found.errors) == (10, {"a": 8, "b": 9})
    assert found.disagreements("a") == [0, 3]
    assert ("no table" if shape == "other ids" else "--examples M") in refusal("runs")


def test_maps_with_failures_tell_their_size():
    for name, solved in [("a", A), ("b", B)]:
        save(f"runs/{name}.json", {id: {"resolved": id in solved, "cost": 1} for id in A + B})
    assert read("runs") == (3, {"a": 1, "b": 2})


def test_a_list_of_ids_beside_results_is_no_candidate():
    save("swe_bench/subset.json", A)
    assert "subset" not in read("swe_bench")[1]
    save("runs/subset.json", A)
    Path("runs/a.csv").write_text("id,correct\nq1,1\nq2,0\n")
    assert read("runs", examples=2) == (2, {"a": 1})


def test_an_instance_cannot_be_both_resolved_and_not():
    log = save("a.json", {"resolved_ids": A, "unresolved_ids": A[:1]})
    assert "both as resolved and as not" in refusal(log, examples=5)
