"""Runs of terminal-bench."""

from pathlib import Path

from harness_logs import AS_ERRORS, advice, edit, notes, read, refusal, save

from riskproof.inputs.refusal import Check

GOOD = "terminal_bench/good"


def test_attempts_at_a_task_are_repeats():
    assert read(GOOD) == (3, {"terminus/mock/good": 0.5})
    assert read(GOOD, where={"attempt": 2}) == (3, {"terminus/mock/good": 1})


def test_runs_of_an_agent_are_repeats_unless_its_arguments_differ():
    runs = ["terminal_bench/bad-1", "terminal_bench/bad-2"]
    assert read(runs) == (3, {"terminus/mock/bad": 1.5})
    assert "counted 1 attempt whose tests gave no verdict as unresolved" in notes(runs)
    save(f"{runs[1]}/tb.lock", {"agent": {"extra_kwargs": {"effort": "high"}}})
    assert read(runs) == (3, {"terminus/mock/bad": 2, "terminus/mock/bad/effort=high": 1})


def test_a_run_with_no_metadata_is_named_after_its_folder():
    Path(GOOD, "run_metadata.json").unlink()
    assert read(GOOD) == (3, {"good": 0.5})


def test_attempts_that_were_never_made_are_missing():
    edit(f"{GOOD}/run_metadata.json", lambda metadata: metadata["task_ids"].append("one-more"))
    assert "2 of 8 answers" in refusal(GOOD)
    assert read(GOOD, **AS_ERRORS) == (4, {"terminus/mock/good": 1.5})


def test_the_first_tasks_need_shuffled():
    edit(f"{GOOD}/run_metadata.json", lambda metadata: metadata.update(n_tasks=3))
    assert advice(GOOD, Check.NOT_SHUFFLED) == [{"shuffled": True}]


def test_a_run_that_is_cut_or_has_no_results_is_refused():
    results = edit(f"{GOOD}/results.json", lambda run: run["results"].pop())
    assert "has 5 attempts, but the run's own summary says 6" in refusal("terminal_bench")
    Path(results).unlink()
    assert f"{GOOD} is a run of terminal-bench with no results" in refusal("terminal_bench")
