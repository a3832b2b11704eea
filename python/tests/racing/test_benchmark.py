"""A race on a fixed benchmark: its claim, its schedule, its certificate and its report."""

import itertools
import json
import math
from decimal import Decimal

import numpy as np
import pytest
from batches import misjudged
from msgspec import structs
from scipy import stats

import riskproof
from riskproof import CertificateRejected, InputError
from riskproof.bounds import thinning
from riskproof.common.settings import Settings
from riskproof.common.validation import BILLION, ROUNDS
from riskproof.kinds.benchmark.claims import Leads, overclaims
from riskproof.racing.benchmark import BenchmarkSchedule
from riskproof.racing.results import Course, Results
from riskproof.racing.schedule import Goal


def table(risks, examples, seed=0):
    """Losses of 0 or 1, for candidates that find much the same examples hard."""
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=examples) + rng.normal(size=(len(risks), examples))
    return (noise.argsort().argsort() < np.array(risks)[:, None] * examples).astype(float)


SPREAD = table([0.5, 0.2, 0.35, 0.22, 0.8], 600)
GRADED = np.round(SPREAD * 0.6 + np.random.default_rng(1).random(SPREAD.shape) * 0.4, 4)


def race(losses, /, gap=0.01, calls=None, **options):
    def evaluate(k, rows):
        if calls is not None:
            calls.append((k, list(rows)))
        return losses[k, rows]

    count, examples = losses.shape
    options = {"losses": True, "benchmark": True} | options
    return riskproof.race(evaluate, range(count), np.arange(examples), gap, **options)


def excess(losses, result):
    return losses[int(result.selected)].mean() - losses.mean(axis=1).min()


# The draw and the failure rate


def test_the_rounds_are_the_seeds_uniform_draws_for_ever():
    """Released certificates are recounted by them."""
    order, rounds = thinning.draw(0, 4)
    assert rounds[order.argsort()].tolist() == [209652396, 398764591, 924231285, 404868288]
    assert order.tolist() == [0, 1, 3, 2]
    assert thinning.rates(1) == [Decimal("0.7")]
    assert thinning.rates(419) == list(map(Decimal, ["0.7", "0.35", "0.175", "0.0875", "0.04375"]))


def failure_rate(ups, downs, zeros, delta, looks):
    """The exact chance that the limit is below the true mean in some of so many equal rounds."""
    examples = ups + downs + zeros
    test = thinning.Test(examples, Leads(examples, 2, delta, 1).log_inv_alpha, 1)
    alive = np.zeros((ups + 1, downs + 1))  # by how many of each sign are in
    alive[0, 0] = 1
    for look in range(1, looks + 1):
        chance = 1 / (looks - look + 1)
        more_ups, more_downs = (
            stats.binom.pmf(seen - seen[:, None], seen[-1] - seen[:, None], chance)
            for seen in (np.arange(ups + 1), np.arange(downs + 1))
        )
        alive = more_ups.T @ alive @ more_downs
        for up, down in np.ndindex(alive.shape):
            bins = thinning.histogram(np.repeat([BILLION, -BILLION], [up, down]))
            limit = test.upper_bound(bins, look * ROUNDS // looks - 1)
            if limit.bound < (ups - downs) / examples:
                alive[up, down] = 0
    return 1 - alive.sum()


@pytest.mark.parametrize(("ups", "downs", "zeros"), [(12, 11, 0), (10, 0, 30), (14, 9, 77)])
def test_the_limit_fails_at_most_delta_over_every_look(ups, downs, zeros):
    assert 0.01 < failure_rate(ups, downs, zeros, Decimal("0.2"), looks=8) <= 0.2


def test_a_wrong_winner_is_certified_at_most_delta_over_every_draw(monkeypatch):
    """Each of eight examples is in the first of two rounds with probability 0.6."""
    losses = np.array([[1, 1, 1, 0, 0, 0, 0, 0.5], [0, 0, 0, 1, 1, 1, 0.5, 0.25]])
    goal = Goal(Settings.read("auto", "0.3", "0", None), Decimal(0), None, 1, 1)
    course = Course(2, ("best", "worse"), 8, "", 0, "losses", None, benchmark=True)
    wrong = 0
    for early in map(np.array, itertools.product([True, False], repeat=8)):
        rounds = np.where(early, ROUNDS * 6 // 10 - 1, ROUNDS - 1)
        order = rounds.argsort(kind="stable")
        monkeypatch.setattr(thinning, "draw", lambda *_, o=order, r=rounds: thinning.Draw(o, r[o]))
        results = Results(course)
        schedule, claims = BenchmarkSchedule(results, goal), []
        for place in range(8):  # also within a round, which must not count yet
            for candidate in 0, 1:
                results.add(candidate, np.array([place]), losses[candidate, order[[place]]])
            result = schedule.result()
            claims.append((result.selected, result.excess_risk))
        assert claims[-1] == ("best", 0)
        wrong += (("worse", 0) in claims) * math.prod(np.where(early, 0.6, 0.4))
    assert 0.03 < wrong <= 0.3


# The schedule


@pytest.mark.parametrize("gap", [0, 0.01, 0.2])
@pytest.mark.parametrize("losses", [SPREAD, GRADED], ids=["binary", "graded"])
def test_it_reaches_the_gap_and_repeats_no_evaluation(losses, gap):
    result = race(losses, gap, calls := [])
    cells = [(k, row) for k, rows in calls for row in rows]
    assert result.evaluations == len(cells) == len(set(cells)) < 0.75 * losses.size
    assert excess(losses, result) <= result.excess_risk <= gap
    assert list(overclaims(result)) == []


@pytest.mark.parametrize(
    "losses",
    [[[1 / 3, 2 / 3] * 20] * 3, [[0, 1] * 20, [1, 0] * 20], [[1], [0]]],
    ids=["copies", "tied", "one example"],
)
def test_it_ends_with_no_gap_on_ties_and_on_the_smallest_tables(losses):
    result = race(np.array(losses, float), gap=0)
    assert result.excess_risk == 0 == excess(np.array(losses), result)


def test_close_rivals_that_share_the_leaders_errors_are_put_out_by_counting():
    losses = np.array([np.arange(1000) < errors for errors in range(10, 18)], float)
    result = race(losses, gap=0.008)
    rivals = [c for c in result.candidates if c != result.winner]
    assert result.winner.evaluations == 1000 and all(c.evaluations < 300 for c in rivals)
    assert max(c.lead for c in rivals) / 1000 <= 0.008


def test_rounds_are_few_and_respect_min_batch():
    rounds = []
    with riskproof.Race(
        range(5), np.arange(600), losses=True, benchmark=True, min_batch=40, batch=600
    ) as contest:
        while batches := contest.ask():
            rounds.append(batches)
            for batch in batches:
                contest.tell(batch, SPREAD[batch.candidate, batch.examples])
    unfinished = {c.name for c in contest.result().candidates if c.evaluations < 600}
    sizes = [len(b.examples) for batches in rounds for b in batches if b.name in unfinished]
    assert len(rounds) <= 12 and min(sizes) >= 40


@pytest.mark.parametrize("budget", [5, 23, 400])
def test_a_budget_ends_it_with_a_true_claim_and_the_log_goes_on(budget, tmp_path):
    log = tmp_path / "race.log"
    first = race(SPREAD, budget=budget, log=log)
    assert budget - 5 < first.evaluations <= budget
    assert max(excess(SPREAD, first), 0.01) < first.excess_risk
    assert "did not reach its gap" in str(first) and "The budget ran out" in first.notes[0]
    second = race(SPREAD, calls=(calls := []), log=log)
    assert second.excess_risk <= 0.01
    assert sum(len(rows) for _, rows in calls) == second.evaluations - first.evaluations
    again = race(SPREAD, calls=(calls := []), log=log)
    assert again.replayed and not calls and again.to_json() == second.to_json()


def test_a_failed_evaluation_is_the_worst_or_anything():
    losses = np.zeros((2, 60))
    losses[0, :6], losses[1, 6:9] = np.nan, 1
    as_errors = race(losses, gap=0, missing="error")
    assert (as_errors.selected, as_errors.excess_risk) == ("1", 0)
    unknown = race(losses, gap=0, missing="unknown")
    assert (unknown.selected, unknown.excess_risk) == ("1", Decimal(3) / 60)
    assert "only unknown results keep the gap above 0" in unknown.notes[0]


# The certificate


def test_the_kernel_accepts_the_gap_and_nothing_less():
    holed = np.where(np.arange(600) % 50 == 0, np.nan, GRADED)
    results = [
        race(SPREAD, 0.01, budget=300),
        race(GRADED[:3], 0.01, budget=600, delta=1e-9),
        race(holed[:2], 0, budget=100, missing="unknown"),
        race(table([0.3, 0.3], 200_000), 0, budget=3000),
        race(table([0.1, 0.1], 50), 0, budget=90),
    ]
    assert misjudged([*results, race(SPREAD, 0)], True) == []
    tighter = [structs.replace(r, excess_risk=r.excess_risk - Decimal("2e-6")) for r in results]
    assert misjudged(tighter, False) == []
    assert all(any(overclaims(each)) for each in tighter)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("benchmark")
    race(10 - 10 * GRADED, losses=False, scores=True, range=(0, 10), log=folder / "race.log").save(
        folder / "race.json"
    )
    return folder / "race.json", folder / "race.log"


def test_a_saved_certificate_is_verified_and_recounted(saved):
    result = riskproof.verify(saved[0], data=saved[1])
    assert isinstance(result, riskproof.BenchmarkResult) and result.verified and result.counted
    assert result.to_json() == saved[0].read_text()


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"kind": "selection"}, InputError, "not a valid certificate"),
        ({"sampling": "anytime"}, InputError, "no theorem covers a benchmark"),
        ({"tried": 4}, InputError, "lists all it tried"),
        ({"selected": "nobody"}, InputError, "one must be selected"),
        ({"selected": "0"}, InputError, "cannot differ from itself"),
        ({"delta": "1e-20"}, CertificateRejected, "the counts support only"),
        ({"reading": {"cells": "losses"}}, CertificateRejected, "says how it is read"),
    ],
)
def test_an_edited_certificate_is_refused(saved, change, error, words, tmp_path, unproved):
    edited = tmp_path / "edited.json"
    edited.write_text(json.dumps(json.loads(saved[0].read_text()) | change))
    with pytest.raises(error, match=words):
        riskproof.verify(edited, data=saved[1])


def test_a_benchmark_and_a_population_do_not_mix(saved, unproved):
    with pytest.raises(InputError, match="recounted from its own log"):
        riskproof.verify(saved[0], data=dict(zip("01234", 10 - 10 * GRADED, strict=True)))
    with pytest.raises(InputError, match="race on a benchmark"):
        riskproof.certify(saved[1], anytime=True)
    selection = riskproof.certify(SPREAD.T, losses=True)
    with pytest.raises(InputError, match="no theorem covers a selection"):
        riskproof.verify(structs.replace(selection, sampling="thinned"))


# The report


def test_the_report_says_that_the_claim_is_about_this_benchmark():
    result = race(1 - SPREAD, gap=0, losses=False, scores=True)
    text = " ".join(str(result).split())
    assert text.startswith("Verdict The race reached its gap of 0 points")
    assert "'1' has the best mean score on this benchmark, or ties for it" in text
    assert "about these 600 examples, and not about new ones" in text
    assert "true" not in text and "population" not in text
    assert result.to_frame()["evaluations"].sum() == result.evaluations
    assert "on this benchmark" in result.to_markdown()
