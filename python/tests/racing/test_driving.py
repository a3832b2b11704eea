"""Driving a race: `ask` and `tell`, `arace`, the size of batches, failures and warnings."""

import asyncio
import json
import resource
import threading
import warnings
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import riskproof
from riskproof import CertificateRejected, InputError, Race
from riskproof.racing.batches import cut

POOL = 2000
TABLE = np.random.default_rng(0).random((4, POOL)) < [[0.6], [0.1], [0.15], [0.3]]
ENTRIES = range(4), range(POOL), 0.02


def look_up(candidate, examples):
    return TABLE[candidate, examples]


def race(evaluate=look_up, **options):
    return riskproof.race(evaluate, *ENTRIES, losses=True, **options)


def arace(evaluate, **options):
    return asyncio.run(riskproof.arace(evaluate, *ENTRIES, losses=True, **options))


def flat(result):
    return " ".join(str(result).split())


def logged(path):
    lines = map(json.loads, path.read_text().splitlines()[1:])
    return [
        (int(line["candidate"]), example, result)
        for line in lines
        for example, result in zip(line["examples"], line["results"], strict=True)
    ]


def test_batches_may_be_told_in_any_order_and_are_asked_for_until_they_are():
    driven = Race(*ENTRIES, losses=True)
    while batches := driven.ask():
        last = batches[-1]
        assert (last.name, last.indexes) == (str(last.candidate), last.examples)
        driven.tell(last, look_up(last.candidate, last.examples))
        assert batches[:-1] in ([], driven.ask())
    assert driven.result() == race()
    assert driven.ask() == []


def test_a_race_that_is_left_early_certifies_what_it_has_and_resumes(tmp_path, unproved):
    with Race(*ENTRIES, losses=True, log=(log := tmp_path / "log")) as driven:
        with pytest.raises(InputError, match="no result yet"):
            driven.result()
        for _ in range(2):
            for batch in driven.ask():
                driven.tell(batch, look_up(batch.candidate, batch.examples))
        first, *_ = driven.ask()
        driven.tell(first, look_up(first.candidate, first.examples))
    early = driven.result()
    assert early.excess_risk > 0.02 and "has not yet reached" in early.notes[0]
    assert riskproof.verify(early, data=log).counted
    with pytest.raises(InputError, match="closed"):
        driven.ask()
    assert race(log=log).candidates == race().candidates


def test_tell_takes_each_of_its_own_batches_once_and_a_bad_result_is_asked_for_again():
    driven = Race(*ENTRIES, losses=True)
    first, second, *_ = driven.ask()
    driven.tell(first, [0] * 16)
    for stranger in first, Race(*ENTRIES, losses=True).ask()[1]:
        with pytest.raises(InputError, match="not waiting for"):
            driven.tell(stranger, [0] * 16)
    with pytest.raises(InputError, match="one of the batches"):
        driven.tell([0] * 16, second)
    with pytest.raises(ZeroDivisionError):
        driven.tell(second, ZeroDivisionError())
    with pytest.raises(InputError, match="from 0 to 1"):
        driven.tell(second, [0] * 15 + [2])
    assert [b.indexes for b in driven.ask() if b.name == second.name] == [second.indexes[-1:]]


def test_arace_is_the_same_race_with_so_many_calls_at_once():
    running, most = 0, 0

    async def evaluate(candidate, examples):
        nonlocal running, most
        running += 1
        most = max(most, running)
        await asyncio.sleep(0)
        running -= 1
        return look_up(candidate, examples)

    assert arace(evaluate, workers=3) == race(workers=3)
    assert most == 3
    with pytest.raises(InputError, match="arace"):
        race(evaluate)


def test_arace_keeps_the_calls_in_flight_when_one_fails(tmp_path):
    async def evaluate(candidate, examples):
        await asyncio.sleep(0.01 * candidate)
        return look_up(candidate, examples) if candidate else 1 / 0

    with pytest.raises(ZeroDivisionError, match="while evaluating '0'"):
        arace(evaluate, workers=4, log=(log := tmp_path / "log"))
    assert Counter(candidate for candidate, *_ in logged(log)) == {1: 16, 2: 16, 3: 16}


def test_a_cancelled_arace_releases_its_log(tmp_path):
    async def evaluate(candidate, examples):
        if candidate == 2:
            task.cancel()
            await asyncio.Event().wait()
        return look_up(candidate, examples)

    async def cancelled():
        nonlocal task
        task = asyncio.current_task()
        await riskproof.arace(evaluate, *ENTRIES, losses=True, log=tmp_path / "log")

    task = None
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancelled())
    assert "The log already had 32 of them." in race(log=tmp_path / "log").notes


@pytest.mark.parametrize(("least", "most", "workers"), [(1, 100, 1), (50, 100, 1), (8, 20, 64)])
def test_batches_keep_within_their_sizes(least, most, workers):
    sizes = []

    def evaluate(candidate, examples):
        sizes.append(len(examples))
        return look_up(candidate, examples)

    assert race(evaluate, min_batch=least, batch=most, workers=workers).excess_risk <= 0.02
    assert max(least, 8) <= min(sizes) and max(sizes) <= most
    assert all(size % least == 0 for size in sizes)


def test_a_round_keeps_many_workers_busy():
    turns = evaluations = 0
    with Race(*ENTRIES, losses=True, workers=64) as driven:
        while batches := driven.ask():
            ends = np.zeros(64)
            for batch in batches:
                ends[ends.argmin()] += len(batch)
                driven.tell(batch, look_up(batch.candidate, batch.examples))
            turns += ends.max()
            evaluations += ends.sum()
    assert evaluations / (64 * turns) > 0.8


@given(
    st.lists(st.integers(1, 300), max_size=5),
    st.integers(1, 40),
    st.integers(0, 100),
    st.integers(1, 70),
)
def test_a_round_is_cut_into_batches_that_cover_it_once(lengths, least, more, workers):
    batches = cut(lengths, least, least + more, workers)
    for run, length in enumerate(lengths):
        parts = [range(length)[part] for own, part in batches if own == run]
        assert sorted(place for part in parts for place in part) == list(range(length))
        assert all(0 < len(part) <= least + more for part in parts)
        assert sum(len(part) < least for part in parts) <= 1


def fails(candidate, example):
    return candidate == 1 and example % 50 == 0


def raising(candidate, examples):
    if any(fails(candidate, example) for example in examples):
        raise TimeoutError("too slow")
    return look_up(candidate, examples)


def giving(blank):
    return lambda k, examples: [blank if fails(k, e) else TABLE[k, e] for e in examples]


@pytest.mark.parametrize("missing", ["error", "unknown"])
def test_only_the_examples_that_fail_count_as_missing_says(missing, tmp_path):
    result = race(raising, missing=missing, log=(log := tmp_path / "log"), workers=2)
    failed = [(k, example) for k, example, value in logged(log) if value is None]
    assert failed == [(k, example) for k, example, _ in logged(log) if fails(k, example)] != []
    errors = sum(value or 0 for k, _, value in logged(log) if k == 1)
    assert result.winner.errors == errors + len(failed)
    assert result.winner.fewest_errors == errors + (len(failed) if missing == "error" else 0)
    assert result.selected == "1" and result.excess_risk <= 0.02
    assert f"{len(failed)} evaluations failed" in flat(result) and "too slow" in flat(result)
    assert riskproof.verify(result, data=log).verified
    assert race(raising, missing=missing, log=log).replayed
    other = "unknown" if missing == "error" else "error"
    with pytest.raises(CertificateRejected, match="errors for '1'"):
        riskproof.verify(result, data=log, missing=other)
    with pytest.raises(InputError, match=r"failed evaluations; give missing='unknown'"):
        riskproof.rank(log, anytime=True)
    assert riskproof.rank(log, anytime=True, missing=missing).candidates[0].best_rank > 1


@pytest.mark.parametrize("blank", [None, float("nan"), pd.NA, np.ma.masked, TimeoutError()])
def test_a_blank_result_is_a_failure(blank):
    expected = race(raising, missing="unknown").candidates
    assert race(giving(blank), missing="unknown").candidates == expected


def test_a_failure_is_the_worst_score_on_any_range():
    def graded(candidate, examples):
        return [None if fails(candidate, e) else 10 - 9 * TABLE[candidate, e] for e in examples]

    result = riskproof.race(graded, *ENTRIES, scores=True, range=(1, 10), missing="error")
    assert result.candidates == race(raising, missing="error").candidates


@pytest.mark.parametrize("bad", ["1", 1.5, float("inf"), [1], {"score": 1}])
def test_a_wrong_result_is_no_failure(bad):
    with pytest.raises(InputError, match="must give a number from 0 to 1"):
        race(giving(bad), missing="error")


def test_a_call_that_fails_once_loses_nothing():
    seen, lock = set(), threading.Lock()

    def evaluate(candidate, examples):
        with lock:
            if candidate not in seen:
                seen.add(candidate)
                raise ConnectionError
        return look_up(candidate, examples)

    result = race(evaluate, missing="error")
    assert result.candidates == race().candidates
    assert "failed, and counted" not in flat(result)


def test_a_race_without_missing_tries_the_failures_of_its_log_again(tmp_path, unproved):
    with pytest.raises(TimeoutError):
        race(raising, log=(log := tmp_path / "log"))
    race(raising, missing="unknown", log=log)
    mended = race(log=log)
    assert (
        mended.winner.errors
        == TABLE[1, [e for k, e, v in logged(log) if k == 1 and v is not None]].sum()
    )
    assert mended.excess_risk <= 0.02
    assert riskproof.verify(mended, data=log).counted


def test_a_function_that_always_fails_and_ctrl_c_still_stop_the_race():
    with pytest.raises(InputError, match=r"all 64 evaluations so far have failed.*ZeroDivision"):
        race(lambda *_: 1 / 0, missing="error")

    def interrupted(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        race(interrupted, missing="error")


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"missing": "exclude"}, "missing must be"), ({"min_batch": 101}, "at most batch")],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        race(**options)


def test_a_benchmark_is_raced_however_it_is_driven_and_has_a_log_of_its_own(tmp_path, unproved):
    async def evaluate(candidate, examples):
        return look_up(candidate, examples)

    result = race(benchmark=True, log=(log := tmp_path / "log"))
    assert isinstance(result, riskproof.BenchmarkResult) and result.selected == "1"
    assert flat(result).startswith("Verdict The race reached its gap")
    assert arace(evaluate, benchmark=True) == result
    assert race(raising, benchmark=True, log=log).replayed
    assert riskproof.verify(result, data=log).counted
    with pytest.raises(InputError, match="a benchmark in place of a population"):
        race(log=log)
    with warnings.catch_warnings(action="error"):
        copies = riskproof.race(look_up, range(4), [0, 1] * 50, 0, benchmark=True, losses=True)
    assert copies.excess_risk == 0


@pytest.mark.parametrize("missing", ["error", "unknown"])
def test_a_benchmark_goes_on_after_failures(missing, tmp_path, unproved):
    result = race(raising, benchmark=True, missing=missing, log=(log := tmp_path / "log"))
    assert result.selected == "1" and result.excess_risk <= 0.02
    assert "failed, and counted" in flat(result)
    assert riskproof.verify(result, data=log).counted


def test_a_full_disk_names_the_log_and_leaves_it_whole(tmp_path):
    log, limits = tmp_path / "log", resource.getrlimit(resource.RLIMIT_FSIZE)
    with Race(*ENTRIES, losses=True, log=log) as driven:
        first, second, *_ = driven.ask()
        driven.tell(first, look_up(first.candidate, first.examples))
        content = log.read_bytes()
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(content) + 50, limits[1]))
        try:
            with pytest.raises(InputError) as refusal:
                driven.tell(second, look_up(second.candidate, second.examples))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert f"cannot write the log {log}: File too large" in str(refusal.value)
        assert log.read_bytes() == content
        driven.tell(second, look_up(second.candidate, second.examples))
    assert race(log=log).candidates == race().candidates
    with pytest.raises(InputError, match="not a regular file"):
        race(log=tmp_path)


def test_the_report_first_says_whether_the_gap_was_reached(tmp_path, unproved):
    reached = race()
    assert len(reached.contenders) > 1
    claim = "With 95% confidence, 1 is within"
    assert flat(reached).startswith(f"Verdict The race reached its gap of 2.00 points. {claim}")
    assert flat(race(budget=100)).startswith("Verdict The race did not reach its gap of 2.00")
    reached.save(saved := tmp_path / "race.json")
    assert "wanted_gap" not in saved.read_text()
    opened = flat(riskproof.verify(saved))
    assert opened.startswith(f"Verdict {claim}")
    for text in flat(reached), opened:
        assert "could be better" not in text and "Decided" not in text


def test_a_gap_out_of_reach_is_warned_of_once_and_early():
    tied = np.random.default_rng(0).random((6, 600)) < 0.3
    asked = []

    def evaluate(candidate, examples):
        asked.extend(examples)
        return tied[candidate, examples]

    entries = evaluate, range(6), range(600)
    with pytest.warns(UserWarning, match="600 examples are unlikely to reach the gap") as caught:
        assert riskproof.race(*entries, 0.01, losses=True).excess_risk > 0.01
    assert len(caught) == 1
    spent = len(asked)
    with warnings.catch_warnings(action="error"):
        assert riskproof.race(*entries, 0.12, losses=True).excess_risk <= 0.12
        asked.clear()
        with pytest.raises(UserWarning):
            riskproof.race(*entries, 0.01, losses=True)
    assert len(asked) < spent / 4
