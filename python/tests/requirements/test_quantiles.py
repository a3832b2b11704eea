"""The limits on a quantile are the classical ones, cover it, and agree with the verdict."""

import json
import math
from decimal import Decimal

import numpy as np
import pytest
from msgspec.structs import replace
from release_tables import by_holm, long_table
from scipy import stats

import riskproof
from riskproof import CertificateRejected
from riskproof.bounds.summaries import Histogram
from riskproof.common.validation import BILLION

SECONDS = np.random.default_rng(0).gamma(3, 0.5, 400).round(4) - 1
ROWS = np.arange(len(SECONDS))


def gated(seconds, require, columns=None, **options):
    table = {"id": np.arange(len(seconds)), "seconds": seconds, **(columns or {})}
    return riskproof.gate(table, require=require, **options)


def only_row(result):
    [row] = result.candidates[0].requirements
    return row


@pytest.mark.parametrize("target", ["-5", "0.4", "2", "50"])
@pytest.mark.parametrize(("share", "tried"), [(0.9, 1), (0.5, 3)])
def test_the_limits_are_the_order_statistics_of_the_binomial_tail(share, tried, target):
    ordered, size = np.sort(SECONDS), len(SECONDS)
    upper = ordered[int(stats.binom.isf(0.05 / tried, size, share))]
    lower = ordered[int(stats.binom.ppf(0.05 / tried, size, share)) - 1]
    expected = [lower, np.quantile(SECONDS, share, method="inverted_cdf"), upper]
    row = only_row(gated(SECONDS, f"p{100 * share:g}(seconds) <= {target}", tried=tried))
    assert [float(row.lower), float(row.observed), float(row.upper)] == expected
    assert (row.verdict == "passed") == (row.upper <= row.target)
    assert (row.verdict == "failed") == (row.lower > row.target)

    require = f"p{100 - 100 * share:g}(seconds) >= {-Decimal(target)}"
    mirror = only_row(gated(-SECONDS, require, tried=tried))
    assert (-mirror.upper, -mirror.observed, -mirror.lower) == (row.lower, row.observed, row.upper)


def test_each_limit_covers_a_quantile_of_results_with_ties():
    """A share of 0.7 would put the quantile at 2, so each law has one limit at its least safe."""
    random, runs, size = np.random.default_rng(1), 200, 40
    for share, quantile, side in (0.699, 3, "upper"), (0.7, 2, "lower"):
        law = [0.3, share - 0.3, 0.2, 0.8 - share]
        columns = {"id": np.arange(runs * size), "run": np.arange(runs * size) // size}
        table = columns | {"seconds": random.choice([1, 2, 3, 4], runs * size, p=law)}
        # Each group is a run. A lower limit shares δ among them, so it gets runs of its own.
        if side == "upper":
            result = riskproof.gate(table, require="p70(seconds) <= 9", by="run", delta=0.3)
            rows = result.candidates[0].requirements
            wrong = [row.upper < quantile for row in rows]
        else:
            samples = table["seconds"].reshape(runs, size)[:30]
            rows = [only_row(gated(each, "p70(seconds) <= 9", delta=0.3)) for each in samples]
            wrong = [row.lower > quantile for row in rows]
        assert 0 < sum(wrong) <= stats.binom.isf(0.01, len(wrong), 0.3)


def test_too_few_results_give_no_limit(tmp_path):
    assert only_row(gated(SECONDS[:59], "p95(seconds) <= 9")).upper == Decimal(
        str(max(SECONDS[:59]))
    )
    result = gated(SECONDS[:58], "p95(seconds) <= 9")
    assert json.loads(result.to_json())["candidates"][0]["requirements"][0]["upper"] is None
    assert math.isnan(result.to_frame()["upper"][0])
    assert "none <= 9 undecided" in " ".join(str(result).split())
    [axes] = result.plot().axes
    [[(_, _), (end, _)]] = axes.collections[0].get_segments()
    assert 9 < end < math.inf


def test_the_report_rounds_a_limit_outward_and_not_across_its_target():
    seconds = [1.0] * 90 + [2.0] * 3 + [3.1234] * 7
    assert "p90(seconds) 1.0 3.2 <= 4 passed" in " ".join(
        str(gated(seconds, "p90(seconds) <= 4")).split()
    )
    assert " 3.124 <= 3.125 passed" in " ".join(
        str(gated(seconds, "p90(seconds) <= 3.125")).split()
    )


HOLED = np.where(ROWS % 40, SECONDS, np.nan)
USERS = {"user": np.sqrt(ROWS * 30).astype(int)}
SAMPLES = {
    "anytime": (SECONDS, {}, {"anytime": True}),
    "unknown": (HOLED, {}, {"missing": "unknown"}),
    "errors": (HOLED, {}, {"missing": "error"}),
    "clusters": (HOLED, USERS, {"cluster": "user", "missing": "unknown"}),
    "capped": (SECONDS, USERS, {"cluster": "user", "cluster_size": 8}),
    "repeats": (HOLED, {"id": ROWS // 3}, {"missing": "unknown", "repeats": "average"}),
    "repeats in groups": (
        SECONDS,
        {"id": ROWS // 3, "topic": ROWS // 3 % 2},
        {"by": "topic", "repeats": "average"},
    ),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_limit_is_a_target_that_would_pass_on_the_same_counts(name, unproved):
    seconds, columns, options = SAMPLES[name]
    table = {"id": ROWS, "seconds": seconds, **columns}
    first = riskproof.gate(table, require="p60(seconds) <= 9", **options)
    row = first.candidates[0].requirements[0]
    assert row.lower < row.observed < row.upper < 9
    again = riskproof.gate(table, require=f"p60(seconds) <= {row.upper}", **options)
    assert again.candidates[0].requirements[0].verdict == "passed"
    assert again.candidates[0].requirements[0].upper <= row.upper
    # The second has the reader's own counts at its limit, so its recount compares the two.
    for result in first, again:
        assert riskproof.verify(result, data=table).counted


def test_missing_results_count_against_each_limit():
    def limits(filler, **options):
        row = only_row(gated(np.where(ROWS % 40, SECONDS, filler), "p60(seconds) <= 9", **options))
        return row.lower, row.observed, row.upper

    assert limits(np.nan, missing="error") == limits(99)
    lower, observed, upper = limits(np.nan, missing="unknown")
    assert observed == limits(99)[1]
    # Unknown results are tested by a bet, which here gives up one place to the binomial tail.
    known = np.sort(SECONDS[ROWS % 40 > 0])
    assert float(lower) == known[known.searchsorted(float(limits(-99)[0])) - 1]
    assert float(upper) == known[known.searchsorted(float(limits(99)[2])) + 1]

    lost = gated([1.0] * 50 + [None] * 50, "p90(seconds) <= 2", missing="error")
    assert (only_row(lost).observed, only_row(lost).upper) == (None, None)
    assert "p90(seconds) is above its target" in " ".join(str(lost).split())


def test_a_later_round_of_holm_shows_only_the_target(unproved):
    slow = {"clear": 5, "near": 38, "far": 70}
    table = long_table({k: {"seconds": 1.0 + 8 * (np.arange(1000) < n)} for k, n in slow.items()})
    result = by_holm(table, "p94.8(seconds) <= 4")
    found = [(c.verdict, c.requirements[0].upper) for c in result.candidates]
    assert found == [("passed", 1), ("passed", 4), ("undecided", 9)]
    assert riskproof.verify(replace(result, witness=None), data=table).counted


@pytest.mark.parametrize(
    ("key", "step", "message"),
    [
        ("upper", "-0.0001", "a limit of 'p90.* not the data's"),
        ("lower", "0.0001", "a limit of 'p90.* not the data's"),
        ("observed", "0.0001", "observed quantile"),
        ("upper", "9", "the limit of .* does not agree with the verdict"),
        ("lower", "9", "the opposite limit of .* does not agree with the verdict"),
    ],
)
def test_an_edited_figure_is_rejected(key, step, message, unproved):
    table = {"id": ROWS, "seconds": SECONDS}
    result = riskproof.gate(table, require="p90(seconds) <= 4")
    row = only_row(result)
    edited = replace(row, **{key: getattr(row, key) + Decimal(step)})
    candidate = replace(result.candidates[0], requirements=(edited,))
    with pytest.raises(CertificateRejected, match=message):
        riskproof.verify(replace(result, candidates=(candidate,)), data=table)


@pytest.mark.parametrize(("key", "loss"), [("at_limit", 0), ("at_opposite_limit", BILLION)])
def test_edited_counts_at_a_limit_are_rejected(key, loss, unproved):
    table = {"id": ROWS, "seconds": SECONDS}
    result = riskproof.gate(table, require="p90(seconds) <= 4")
    flattering = Histogram(bins=((loss, loss, len(ROWS), loss * len(ROWS)),))
    edited = replace(only_row(result), **{key: flattering})
    candidate = replace(result.candidates[0], requirements=(edited,))
    with pytest.raises(CertificateRejected, match=r"a limit of 'p90.* not the data's"):
        riskproof.verify(replace(result, candidates=(candidate,)), data=table)
