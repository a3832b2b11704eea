"""Reports of SWE-bench, and other lists of resolved ids."""

from pathlib import Path

import pytest
from harness_logs import AS_ERRORS, count, edit, notes, read, refusal, save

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
    assert ("no table" if shape == "other ids" else "examples=M") in refusal("runs")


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


def test_a_report_must_list_as_many_as_it_says_were_resolved():
    log = edit("swe_bench/large.run.json", lambda report: report.update(resolved_instances=4))
    assert "have the mean 0.5, but SWE-bench or its like reports 0.666667" in refusal(log)


def test_a_failure_of_the_environment_is_a_missing_result():
    log = "swe_bench/large.run.json"
    edit(log, lambda report: report.update(infra_failure_ids=report["unresolved_ids"][:1]))
    assert "1 of 6 answers failed" in refusal(log)
    assert read(log, **AS_ERRORS) == (6, {"large.run": 3})


def test_the_folder_of_an_evaluation_is_read_whole():
    save("run/run.json", {"dataset": "d", "split": "test", "task_repo": None, "created_at": "1"})
    for model, resolved in [("a", A), ("b", B)]:
        for id in A + B:
            save(f"run/{model}/{id}/report.json", {id: {"resolved": id in resolved}})
            Path(f"run/{model}/{id}/run_instance.log").write_text("id,step\n1,2\n")
    assert read("run", examples=5) == (5, {"a": 3, "b": 4})
    assert "Skipped" not in notes("run", examples=5)
    for report in Path().glob("run/b/*/report.json"):
        report.unlink()
    assert "run/b is a run with no report.json" in refusal("run", examples=5)
