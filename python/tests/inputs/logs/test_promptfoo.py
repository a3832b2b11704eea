"""Logs of promptfoo."""

import csv
from pathlib import Path

import pytest
from harness_logs import (
    AS_ERRORS,
    PROMPTS,
    advice,
    edit,
    edit_lines,
    notes,
    read,
    refusal,
    save,
)

from riskproof.inputs.refusal import Check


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


GOOD_AND_BAD = (4, {"good/p": 1, "bad/p": 3})


def test_stripped_variables_merge_no_tests():
    assert read("promptfoo/no-vars.json") == GOOD_AND_BAD


@pytest.mark.parametrize("hidden", [{}, {"n": "[REDACTED]"}, {"n": {"deep": "[...]"}}])
def test_hidden_variables_are_refused_if_tests_may_be_repeats(hidden):
    lines = edit_lines("promptfoo/repeat.jsonl", lambda _, r: r["testCase"].update(vars=hidden))
    assert advice(lines, Check.HIDDEN_TESTS) == []

    def hide(log, tests):
        for result in log["results"]["results"]:
            if result["testIdx"] in tests:
                result["testCase"]["vars"] = hidden

    assert read(edit("promptfoo/repeat.json", lambda log: hide(log, [0, 1]))) == (3, PROMPTS)
    assert "of 4 tests" in refusal(edit("promptfoo/repeat.json", lambda log: hide(log, [2, 3])))


def test_stripped_gradings_leave_ordinary_failures():
    assert read("promptfoo/no-grading.json") == GOOD_AND_BAD
    assert "does not mark a judge's failures" in notes("promptfoo/no-grading.json")


def test_the_first_tests_need_shuffled():
    assert "has 2 tests of 4" in refusal("promptfoo/first-2.json")
    assert read("promptfoo/first-2.json", shuffled=True) == (2, {"good/p": 0, "bad/p": 1})


@pytest.mark.parametrize(
    ("kept", "message"),
    [
        (lambda result: result["testIdx"] < 5, "has 5 results, but the run's own summary says 6"),
        (lambda result: result["promptIdx"] < 3, "has 0 results, but"),
        (lambda result: False, "has no examples"),
    ],
)
def test_a_log_that_lacks_results_is_refused(kept, message):
    def cut(log):
        log["results"]["results"] = list(filter(kept, log["results"]["results"]))

    assert message in refusal(edit("promptfoo/repeat.json", cut))


def test_a_verdict_that_was_changed_is_refused():
    log = edit("promptfoo/repeat.json", lambda log: log["results"]["results"][0].update(success=1))
    assert "but promptfoo reports 0;" in refusal(log)


def test_an_assertion_called_cost_is_a_score_and_not_what_the_answer_cost():
    log = edit_lines("promptfoo/repeat.jsonl", lambda _, r: r["namedScores"].update(cost=0.75))
    assert read(log, value="cost") == (3, dict.fromkeys(PROMPTS, 0.75))
    edit_lines(log, lambda n, r: r["namedScores"].pop("cost") if n == 0 else None)
    assert "1 of 6 answers" in refusal(log, value="cost")


def test_no_message_shows_a_tests_variables():
    log = edit_lines(
        "promptfoo/errored.jsonl", lambda n, r: r["testCase"]["vars"].update(to=f"{n}@example.org")
    )
    assert "('test 2', for one)" in refusal(log)
    assert "example.org" not in refusal(log) + notes(log, **AS_ERRORS)
