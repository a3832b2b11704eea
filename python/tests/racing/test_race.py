"""Races: what they ask for, what they certify, and what their logs keep."""

import json
import os
import signal
import subprocess
import sys
import threading
from collections import Counter
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

import riskproof
from riskproof import CertificateRejected, InputError
from riskproof.bounds import stakes
from riskproof.cli import main
from riskproof.messages import progress
from riskproof.racing import standings

pytestmark = pytest.mark.filterwarnings("ignore:.*unlikely to reach the gap")

RISKS = {"poor": 0.6, "best": 0.1, "near": 0.14, "fair": 0.3}
POOL = 3000


class Judge:
    """Looks losses up, counts what it is asked, and meets trouble in one call."""

    def __init__(self, trouble=None, at=12, fractional=False):
        rng = np.random.default_rng(0)
        self.losses = {
            name: rng.beta(2 * risk, 2 - 2 * risk, POOL) if fractional else rng.random(POOL) < risk
            for name, risk in RISKS.items()
        }
        self.trouble, self.at, self.given, self.batches = trouble, at, Counter(), []

    def __call__(self, name, batch):
        self.batches.append(batch)
        if self.trouble and len(self.batches) == self.at:
            return self.trouble(name, batch)
        self.given.update((name, example) for example in batch)
        return self.losses[name][batch]


def race(judge, candidates=RISKS, examples=range(POOL), **options):
    options = {"gap": 0.02, "losses": True} | options
    return riskproof.race(judge, list(candidates), examples, **options)


def logged(path):
    lines = map(json.loads, path.read_text().splitlines()[1:])
    return Counter((line["candidate"], example) for line in lines for example in line["examples"])


def failing(error):
    def trouble(name, batch):
        raise error

    return trouble


@pytest.mark.parametrize("fractional", [False, True])
def test_a_race_certifies_its_gap_and_its_log_recounts(fractional, tmp_path):
    judge, log = Judge(fractional=fractional), tmp_path / "race.jsonl"
    result = race(judge, log=log, batch=3, workers=1 + 3 * fractional)
    assert (result.selected, result.pool) == ("best", POOL)
    assert result.excess_risk <= 0.02
    assert result.evaluations == len(judge.given) == judge.given.total() < POOL
    assert logged(log) == judge.given
    assert max(map(len, judge.batches)) == 3
    poor, _, near, fair = (c.examples for c in result.candidates)
    assert poor <= fair < near
    result.save(saved := tmp_path / "cert.json")
    assert main(["verify", str(saved), "--data", str(log)]) == 0
    assert riskproof.rank(log, anytime=True).candidates[0].best_rank > 1
    with pytest.raises(InputError, match="anytime=True"):
        riskproof.certify(log)
    log.write_text(log.read_text().replace('"results":[0.', '"results":[0.9', 1))
    with pytest.raises(CertificateRejected, match="errors for"):
        riskproof.verify(saved, data=log)


def test_it_stops_as_soon_as_the_certificate_allows():
    result = race(judge := Judge())
    before = result.evaluations - sum(map(len, judge.batches[-2:]))
    assert race(Judge(), budget=before).excess_risk > 0.02
    assert before > 0.88 * result.evaluations


def test_it_goes_on_if_the_standings_are_too_hopeful(monkeypatch):
    beyond = standings.Standings.beyond
    monkeypatch.setattr(standings.Standings, "beyond", lambda self, gap: beyond(self, 1.5 * gap))
    assert race(Judge()).excess_risk <= 0.02


def test_sorted_examples_are_shuffled_from_the_seed():
    def evaluate(name, batch):
        return [example < 300 if name == "late" else example >= 300 for example in batch]

    results = [race(evaluate, ["early", "late"], seed=seed) for seed in (0, 0, 1)]
    assert {result.selected for result in results} == {"late"}
    assert results[0] == results[1] != results[2]


def test_scores_on_a_range_are_the_same_race_as_losses():
    judge = Judge()
    graded = race(lambda *call: 10 - 9 * judge(*call), losses=False, scores=True, range=(1, 10))
    assert graded.candidates == race(Judge()).candidates


def test_a_batch_is_of_the_kind_that_the_examples_are(tmp_path):
    import pandas as pd

    judge, frame = Judge(), pd.DataFrame({"n": range(POOL)}, index=range(POOL, 0, -1))
    expected = race(judge)
    assert race(lambda name, rows: judge(name, rows["n"].to_numpy()), examples=frame) == expected
    assert race(lambda name, rows: judge(name, rows[:, 0]), examples=frame.to_numpy()) == expected
    models = {name: [name] for name in RISKS}
    named = riskproof.race(lambda m, b: judge(m[0], b), models, range(POOL), 0.02, losses=True)
    assert named == expected


def test_a_spent_budget_gives_what_is_certified_and_can_be_raised(tmp_path):
    judge, log = Judge(), tmp_path / "log"
    result = race(judge, budget=301, log=log)
    assert 297 < result.evaluations == judge.given.total() <= 301
    assert 0.02 < result.excess_risk < 1
    assert "The budget ran out" in result.notes[0]
    assert race(judge, log=log).candidates == race(Judge()).candidates
    assert max(judge.given.values()) == 1
    assert race(judge, gap=0.5, log=log).evaluations == logged(log).total()


def test_a_race_that_runs_out_is_nearly_as_tight_as_certify():
    table = np.random.default_rng(0).random((20, 300)) < 0.2
    result = race(lambda k, batch: table[k, batch], range(20), range(300), gap=0, verify=True)
    fixed = riskproof.certify(table.T, losses=True).excess_risk
    assert 1 < result.excess_risk / fixed < 1.2
    assert "The examples ran out" in result.notes[0]


def test_progress_shows_the_cost_the_field_and_the_gap(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "LOG_SECONDS", 0)
    result = race(Judge())
    first, *_, last = capsys.readouterr().err.splitlines()
    assert first == "Racing: 16 evaluations, 4 candidates left, gap 1.0000"
    assert last.startswith(
        f"Racing: {result.evaluations:,} evaluations, 2 candidates left, gap 0.02"
    )


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_an_interrupted_race_resumes_without_a_repeat(error, tmp_path):
    judge, log = Judge(failing(error), at=31), tmp_path / "log"
    with pytest.raises(error, match=r"while evaluating '\w+' on examples\["):
        race(judge, log=log)
    assert race(judge, log=log).candidates == race(Judge()).candidates
    assert max(judge.given.values()) == 1


def test_calls_in_flight_are_kept_when_another_fails(tmp_path):
    judge, log = Judge(), tmp_path / "log"
    together, failed = threading.Barrier(4, timeout=20), threading.Event()

    def evaluate(name, batch):
        together.wait()
        if name == "poor":
            threading.Timer(0.1, failed.set).start()
            raise RuntimeError
        failed.wait()
        return judge(name, batch)

    with pytest.raises(RuntimeError):
        race(evaluate, log=log, workers=4)
    assert logged(log) == judge.given
    assert judge.given.total() == 48


@pytest.mark.parametrize(("name", "workers"), [("SIGKILL", 1), ("SIGINT", 3)])
def test_a_signal_loses_nothing(name, workers, tmp_path):
    program = f"""
import os, signal, threading, riskproof
calls, lock = [], threading.Lock()
def evaluate(divisor, batch):
    with lock:
        calls.append(batch)
        if len(calls) == 4:
            os.kill(os.getpid(), signal.{name})
        print(*(f"{{divisor}}:{{n}}" for n in batch), flush=True)
    return [n % divisor == 0 for n in batch]
signal.signal(signal.SIGINT, signal.default_int_handler)
riskproof.race(evaluate, [5, 6, 7], range({POOL}), 0.02, losses=True, log="log", workers={workers})
"""
    environment = os.environ | {"PYTHONPATH": str(Path(riskproof.__file__).parents[1])}
    command = [sys.executable, "-c", program]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.returncode == -getattr(signal, name)
    asked = run.stdout.split()
    before = len(asked)

    def evaluate(divisor, batch):
        asked.extend(f"{divisor}:{n}" for n in batch)
        return [n % divisor == 0 for n in batch]

    result = race(evaluate, [5, 6, 7], log=tmp_path / "log")
    assert 0 < before < len(asked) == len(set(asked)) == result.evaluations


def test_a_log_cut_anywhere_keeps_its_whole_results(tmp_path):
    log = tmp_path / "log"
    expected = race(Judge(fractional=True), budget=16, log=log).candidates
    content = log.read_bytes()
    last = content.rindex(b'"results":[')
    cuts = {0: 16, 30: 16, content.index(b"\n"): 16, last: 4, len(content) - 1: 0}
    cuts |= {content.rindex(b",") + 5: 1, content.index(b",", last) - 1: 4}
    for cut, lost in cuts.items():
        log.write_bytes(content[:cut])
        assert race(judge := Judge(fractional=True), budget=16, log=log).candidates == expected
        assert (judge.given.total(), logged(log).total()) == (lost, 16)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 1}, "another seed"),
        ({"candidates": ["best", "near"]}, "other candidates"),
        ({"examples": range(POOL - 1)}, "another number of examples"),
        ({"examples": range(POOL)[::-1]}, "other examples"),
        ({"losses": False, "scores": True}, "scores in place of losses"),
        ({"range": (0, 2)}, "another range"),
    ],
)
def test_the_log_of_another_race_is_refused_and_untouched(change, cause, tmp_path):
    race(Judge(), budget=20, log=(log := tmp_path / "log"))
    content = log.read_bytes()
    with pytest.raises(InputError, match=f"another race, with {cause}"):
        race(Judge(), log=log, **change)
    assert log.read_bytes() == content


def test_a_foreign_damaged_or_busy_log_is_refused(tmp_path):
    (log := tmp_path / "log").write_text("my notes")
    with pytest.raises(InputError, match="does not open as the log of a race"):
        race(Judge(), log=log)
    assert log.read_text() == "my notes"
    log.unlink()
    with pytest.raises(InputError, match="another race is writing"):
        race(Judge(lambda *_: race(Judge(), log=log)), log=log)
    lines = log.read_text().splitlines(keepends=True)
    for bad, cause in [(lines[1], "repeats a result"), (lines[2][:20] + "\n", "damaged")]:
        log.write_text("".join([*lines[:2], bad, *lines[3:]]))
        with pytest.raises(InputError, match=f"line 3 .*{cause}"):
            race(Judge(), log=log)


@pytest.mark.parametrize("bad", [float("nan"), 1.5, -1, None, "1"])
def test_a_bad_result_is_named_and_the_rest_of_its_batch_kept(bad, tmp_path):
    judge = Judge(lambda name, batch: [0, bad, 1, 0], at=2)
    with pytest.raises(InputError) as refusal:
        race(judge, batch=4, log=(log := tmp_path / "log"))
    assert f"'{bad}' for 'poor' on examples[{judge.batches[1][1]}]" in str(refusal.value)
    assert logged(log).total() == 7
    assert race(judge, log=log).evaluations == logged(log).total() == len(logged(log))


@pytest.mark.parametrize(
    ("given", "cause"), [([0, 1], "2 results"), (0.5, "type float"), (np.ones((4, 2)), "4, 2")]
)
def test_a_wrong_length_is_named(given, cause):
    with pytest.raises(InputError, match=rf"{cause}\)? for 'poor' on examples\[\d+\] and 15 other"):
        race(lambda *_: given)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"losses": False}, "higher is better"),
        ({"scores": True}, "higher is better"),
        ({"gap": 1}, "below 1"),
        ({"budget": 3}, "budget must be from 4"),
        ({"candidates": ["a", "a"]}, "names two"),
        ({"candidates": [object(), object()]}, "no lasting name"),
        ({"examples": "questions.csv"}, "must be a list"),
    ],
)
def test_bad_arguments_cost_no_evaluation(options, cause):
    with pytest.raises(InputError, match=cause):
        race(failing(AssertionError), **options)


def wrong_races(races, delta):
    """In how many the winner is certified, though its rival is better by just over the gap."""
    wrong = 0
    for seed in range(races):
        table = np.random.default_rng(seed).random((2, 300)) < [[0.551], [0.45]]
        result = race(lambda k, b, t=table: t[k, b], range(2), range(300), gap=0.1, delta=delta)
        wrong += result.selected == "0" and result.excess_risk <= 0.1
    return wrong


def test_few_races_are_wrong():
    assert wrong_races(60, 0.1) <= 6


def test_many_are_wrong_if_the_stakes_overspend(monkeypatch):
    greedy = [stakes.Stake(size, Decimal(18)) for size in stakes.SIZES[:4]]
    monkeypatch.setattr(stakes, "for_any_time", lambda share: greedy)
    assert wrong_races(60, 0.1) > 6
