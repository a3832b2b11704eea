"""Long tables, a file for each candidate, and choosing among candidates."""

import json
import random
from decimal import Decimal
from pathlib import Path

import msgspec
import pytest
from loaded import load_losses

import riskproof
from riskproof.cli import main
from riskproof.inputs.formats import csv_file
from riskproof.inputs.reading import Reading

LONG = "model,question_id,score\na,1,1\na,2,0\nb,2,1\nb,1,1\na,3,0\nb,3,0\n"
WIDE = {"a": [1, 0, 0], "b": [1, 1, 0], "old_1": [0, 0, 1], "old_2": [0, 1, 0]}


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else "".join(f"{json.dumps(r)}\n" for r in content)
    Path(name).write_text(text)
    return name


def count(data, scores=True, **options):
    return load_losses(data, scores=scores, **options)[0]


def test_a_long_table_is_joined_on_the_example():
    counts = count(save("t.csv", LONG))
    assert (counts.examples, counts.errors, counts.fractional) == (3, {"a": 2, "b": 1}, False)
    assert counts.disagreements("b") == [1, 0]


@pytest.mark.parametrize("order", ["by candidate", "shuffled"])
def test_ids_carry_across_blocks(order, monkeypatch):
    monkeypatch.setattr(csv_file, "CHUNK_BYTES", 500)
    rows = [
        f"model {k},{'question-' * (n % 2)}{n},{int(n % k > 0)}\n"
        for k in (2, 3)
        for n in range(300)
    ]
    if order == "shuffled":
        random.Random(0).shuffle(rows)
    counts = count(save("t.csv", "model,id,score\n" + "".join(rows)))
    assert (counts.examples, counts.errors) == (300, {"model 2": 150, "model 3": 100})
    assert sorted(counts.disagreements("model 2")) == [0, 150]


def test_columns_with_other_names_are_given():
    path = save("t.csv", LONG.replace("model,question_id,score", "who,what,f1"))
    assert count(path, candidate="who", id="what").errors == {"a": 2, "b": 1}


def test_a_wide_table_may_have_a_candidate_called_model():
    for cells in ([1, 0], [1, 1]):
        data = {"id": [1, 2], "model": cells, "base": [0, 0]}
        with pytest.raises(riskproof.InputError, match=r"only=\['\*', 'model'\]"):
            count(data)
        assert count(data, only=["*", "model"]).errors == {"model": 2 - sum(cells), "base": 2}


def test_repeats_are_averaged_and_add_no_examples():
    counts = count(save("t.csv", LONG + "a,1,0\na,1,0\n"), repeats="average")
    assert (counts.examples, counts.errors) == (3, {"a": Decimal("2.666666667"), "b": 1})
    assert counts.errors_at_least == {"a": Decimal("2.666666666")}
    assert counts.moments("a")[1] == pytest.approx([1 + (2 / 3) ** p for p in (2, 3, 4)])


def test_identical_repeats_are_still_fractional():
    counts = count(save("t.csv", LONG + LONG.partition("\n")[2] * 9), repeats="average")
    assert (counts.examples, counts.errors, counts.fractional) == (3, {"a": 2, "b": 1}, True)


def test_a_wide_table_averages_repeats_once_its_id_is_named():
    data = {"id": [1, 1, 2], "task": ["x", "y", "x"], **WIDE}
    counts = count(data, id="id", repeats="average", ignore="task", exclude="old*")
    assert (counts.examples, counts.errors) == (2, {"a": 1.5, "b": 1})
    counts = count(data, id=["task", "id"], exclude="old*")
    assert (counts.examples, counts.errors, counts.fractional) == (3, {"a": 2, "b": 1}, False)


def test_ragged_coverage_is_refused_with_the_ways_forward():
    path = save("t.csv", LONG + "c,1,1\n")
    with pytest.raises(riskproof.InputError, match="no row of 'c' for '2'; 'c' lacks 2 results"):
        count(path)
    assert count(path, missing="error").errors == {"a": 2, "b": 1, "c": 2}
    assert count(path, missing="exclude").errors == {"a": 2, "b": 1}
    assert count(path, where={"question_id": 1}, id="question_id").examples == 1
    assert riskproof.certify(path, scores=True, missing="exclude").tried == 3


def test_a_missing_score_follows_the_same_rule():
    data = {"a": [1, None], "b": [0, 1], "c": [1, 1]}
    assert count(data, missing="error").errors == {"a": 1, "b": 1, "c": 0}
    assert count(data, missing="exclude").disagreements("c") == [1, 0]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (LONG, {"scores": False}, "say whether 'score' holds"),
        (LONG.replace("score", "errors"), {}, "holds losses, not scores"),
        (LONG.replace("question_id", "x"), {}, "id=COL, or give examples=M(?s:.*)id='x'"),
        (LONG + ",3,1\n", {}, "row 8, column 'model': '' is no id or name"),
        (LONG + "a,4,7\n", {}, "row 8, column 'score': '7' is not from 0 to 1"),
        (LONG, {"only": "c"}, "no candidate matches 'c'"),
        (LONG, {"exclude": "*"}, "leave no candidate"),
        (LONG, {"where": {"question_id": 5}}, "no examples that match"),
        (LONG, {"where": {"score": 1}}, "choose the examples by their results"),
        ("model,id,score,acc\na,1,1,1\n", {}, "'score', 'acc' could be the result"),
        ("model,id,doc_id,score\na,1,1,1\nb,2,1,1\na,3,2,0\n", {}, "id='doc_id'"),
        ("model,task,id,score\na,x,1,1\na,y,1,0\n", {}, r"id=\['task', 'id'\]"),
        ("model,metric,id,score\na,f1,1,1\na,em,1,0\n", {}, "where={'metric': 'em'}"),
        ("model,id,label,pred\na,1,x,x\nb,1,y,y\n", {"scores": False}, "differ in 'label'"),
    ],
)
def test_what_would_be_miscounted_is_refused(content, options, message):
    with pytest.raises(riskproof.InputError, match=message):
        count(save("t.csv", content), **options)


def test_files_are_joined_on_their_ids_not_their_order():
    a = save("runs/a.jsonl", [{"id": n, "is_correct": n < 2} for n in (1, 2, 3)])
    b = save("runs/b.csv", "id,correct\n3.0,0\n2.0,0\n1.0,1\n")
    for data in ([a, b], "runs"):
        counts = count(data, scores=False)
        assert (counts.errors, counts.disagreements("a")) == ({"a": 2, "b": 2}, [0, 0])
    with pytest.raises(riskproof.InputError, match="given twice"):
        count([a, "runs"])


def test_files_of_one_name_are_told_apart_by_their_folders():
    files = [save(f"{run}/out.jsonl", [{"id": 1, "eval": {"f1": 0.25}}]) for run in "ab"]
    assert count(files).errors == {"a/out": 0.75, "b/out": 0.75}


def sample_log(model, task, matches, time="2026-03-01T10-00-00.000001", doc_hash="h"):
    """The layout that lm-evaluation-harness 0.4.13 writes: each document once for each filter."""
    records = [
        {
            "doc_id": n,
            "doc": {"id": "x", "question": "?", "label": 1},
            "target": "18",
            "arguments": {"gen_args_0": {"arg_0": "Q", "arg_1": {"until": ["\n"]}}},
            "resps": [["18"]],
            "filtered_resps": ["18"],
            "filter": name,
            "metrics": ["exact_match"],
            "doc_hash": f"{doc_hash}{task}{n}",
            "prompt_hash": model,
            "target_hash": "t",
            "exact_match": float(match or name == "flexible"),
        }
        for name in ("strict", "flexible")
        for n, match in enumerate(matches)
    ]
    return save(f"logs/{model}/samples_{task}_{time}.jsonl", records)


def test_sample_logs_are_named_by_model_and_keep_their_tasks_apart():
    for model, matches in [("org__a", [1, 0]), ("org__b", [0, 0])]:
        sample_log(model, "math_easy", [1, 1, 1])
        last = sample_log(model, "math_hard", matches)
    strict = {"scores": False, "where": {"filter": "strict"}}
    counts = count("logs", **strict)
    assert (counts.examples, counts.errors) == (5, {"org__a": 1, "org__b": 2})
    assert count("logs", id="doc_id", **strict).errors == counts.errors
    assert count(last, **strict).errors == {"org__b": 2}
    with pytest.raises(riskproof.InputError, match=r"where={'filter': 'strict'}"):
        count("logs")


def test_a_second_run_of_a_model_is_another_candidate():
    sample_log("a", "t", [1], time="2026-03-01T10-00-00")
    sample_log("a", "t", [0], time="2026-03-02T10-00-00")
    errors = count("logs", where={"filter": "strict"}).errors
    assert errors == {"a/2026-03-01T10-00-00": 0, "a/2026-03-02T10-00-00": 1}


def test_sample_logs_of_different_documents_are_not_joined():
    sample_log("a", "t", [1])
    sample_log("b", "t", [1], doc_hash="other")
    with pytest.raises(riskproof.InputError, match="'t/0' differs, in its text or hash"):
        count("logs", where={"filter": "strict"})


def test_candidates_that_agree_on_every_example_are_not_merged():
    assert riskproof.certify(dict.fromkeys("abc", WIDE["a"]), scores=True).tried == 3


@pytest.mark.parametrize("choice", [{"exclude": "old*"}, {"only": ["a", "b"]}])
def test_candidates_left_out_still_count_as_tried(choice):
    result = riskproof.certify(WIDE, scores=True, **choice)
    assert ([c.name for c in result.candidates], result.tried) == (["a", "b"], 4)
    with pytest.raises(riskproof.InputError, match="even those left out"):
        riskproof.certify(WIDE, scores=True, tried=3, **choice)


def test_a_column_that_is_no_candidate_does_not_count():
    assert riskproof.certify({**WIDE, "ms": [8, 9, 7]}, scores=True, ignore="ms").tried == 4


def test_a_recount_rejects_a_certificate_that_forgets_those_left_out():
    fewer = riskproof.certify({"a": WIDE["a"]}, scores=True)
    forgetful = msgspec.structs.replace(fewer, reading=Reading("scores", only=("a",)))
    with pytest.raises(riskproof.CertificateRejected, match=r"1 candidate tried, but .* has 4"):
        riskproof.verify(forgetful, data=WIDE)


def test_a_recount_needs_no_options(capsys):
    rows = [{"q": q, "set": s, "ok": int(s == "test")} for s in ("dev", "test") for q in "xy"]
    files = [save(f"{name}.jsonl", rows) for name in "abc"]
    options = ["--scores", "--id", "q", "--value", "ok", "--where", "set=test", "--exclude", "c"]
    assert main(["certify", *files, *options, "--out", "cert.json"]) == 0
    assert main(["verify", "cert.json", "--data", *files]) == 0
    assert main(["certify", ".", *options, "--out", "a.jsonl"]) == 2
    assert "a.jsonl is an input" in capsys.readouterr().err
