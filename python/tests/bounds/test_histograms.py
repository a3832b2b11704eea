"""From rows to tallies, histograms and limits, and back to the rows for a recount."""

import math
import pickle
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pytest
from bounds import gaffke_oracle

from riskproof.bounds.histograms import merged, untrue
from riskproof.bounds.search import cheap_bounds
from riskproof.bounds.summaries import Histogram
from riskproof.common.validation import BILLION
from riskproof.losses import Losses
from riskproof.losses.chunks import Chunk, ChunkStore


@dataclass
class Cluster:
    stores: list

    def summaries(self, work, add=None):
        return [pickle.loads(pickle.dumps(work(store))) for store in self.stores]


def losses_of(units, slack=0, cuts=(), padding=0, rows=None):
    """A shard for each stretch between cuts, and an empty one. Names are row numbers."""
    low = (units - slack).astype(np.int32)
    edges = pairwise([0, *cuts, units.shape[1]])
    pieces = [Chunk.of((low[:, a:b], units[:, a:b].astype(np.int32))) for a, b in edges]
    positions = {str(row): row for row in rows or range(len(units))}
    cluster = Cluster([ChunkStore(), *(ChunkStore([piece]) for piece in pieces)])
    totals = sum(piece.totals for piece in pieces)
    return Losses.of_totals(units.shape[1] + padding, positions, totals, True, cluster)


@pytest.fixture(scope="module")
def units():
    """Row 0 is always 0 or 1, row 3 is 1, and the first 40,003 examples are all 0 or 1."""
    units = np.random.default_rng(0).integers(1, BILLION, (5, 140_000))
    units[0], units[:, :40_003] = units[0] % 2 * BILLION, units[:, :40_003] % 2 * BILLION
    units[3] = BILLION
    return units


@pytest.mark.parametrize("versus", [None, "3", "0"])
@pytest.mark.parametrize(("cuts", "order"), [((), "C"), ((13, 40_003, 40_010), "F")])
def test_a_tally_matches_a_plain_count_however_the_rows_are_cut(units, versus, cuts, order):
    rows = [4, 0, 3, 1]
    losses = losses_of(np.asarray(units, order=order), cuts=cuts, padding=9, rows=rows)
    tally, padded = losses.tally(versus), np.pad(units, [(0, 0), (0, 9)], constant_values=BILLION)
    assert tally.width == BILLION // 640
    values = padded[rows] if versus is None else padded[int(versus)] - padded[rows]
    for row, counts, sums in zip(values, tally.counts, tally.sums, strict=True):
        cells = (row - tally.bottom) // tally.width
        assert (counts == np.bincount(cells, minlength=len(counts))).all()
        assert (sums == np.bincount(cells, row, len(counts))).all()
    histograms = dict(zip(losses.errors, merged(tally, range(4), 8), strict=True))
    for row, histogram in zip(values, histograms.values(), strict=True):
        histogram.check("it", len(row), versus is not None)
        assert len(histogram.bins) == min(8, len(set(row[-5000:])))
        for low, high, count, total in histogram.bins:
            inside = row[(low <= row) & (row <= high)]
            assert (len(inside), inside.sum()) == (count, total)
    assert untrue(histograms, losses, versus) == []


def test_binary_candidates(units):
    assert losses_of(units, cuts=[40_003]).binary_candidates() == {"0", "3"}
    assert losses_of(
        np.array([[BILLION], [BILLION]]), np.array([[0], [1]])
    ).binary_candidates() == {"0"}
    assert Losses(5, {"a": 2}).binary_candidates() == {"a"}
    assert Losses(5, {"a": 2}, fractional=True).binary_candidates() == set()


def test_many_candidates_get_a_coarser_grid(units, monkeypatch):
    monkeypatch.setattr("riskproof.losses.TALLY_CELLS", 10)
    assert losses_of(units).tally().width == BILLION // 200


def test_a_few_distinct_values_stay_apart_as_atoms(monkeypatch):
    monkeypatch.setattr("riskproof.bounds.histograms.CACHE_CELLS", 1)
    values, counts = [0, BILLION // 200, BILLION // 4, 333_333_334, BILLION], [1000, 2, 70, 1, 5]
    units = np.repeat(values, counts)
    atoms = Histogram(tuple((x, x, n, x * n) for x, n in zip(values, counts, strict=True)))
    zeros = Histogram(((0, 0, 1078, 0),))
    assert merged(losses_of(np.stack([units, 0 * units])).tally(), [1, 0], 5) == [zeros, atoms]


def test_a_recount_takes_any_true_bins_and_no_others():
    units = np.array([[0, 7, 7, 20], [5, 5, 5, 5]])
    losses = losses_of(units, np.array([[0, 0, 0, 0], [0, 0, 0, 2]]), cuts=[2])
    assert [losses.tally(versus).slack.tolist() for versus in (None, "1")] == [[0, 2], [2, 2]]
    assert untrue({"0": Histogram(((0, 6, 1, 0), (7, 20, 3, 34)))}, losses) == []
    assert untrue({"0": Histogram(((-15, 5, 4, -14),), 2)}, losses, "1") == []
    assert untrue({"0": Histogram(((-15, 5, 4, -14),), 1)}, losses, "1") == ["0"]
    for bins in [
        ((0, 7, 1, 0), (8, 20, 3, 34)),
        ((0, 6, 1, 0), (7, 20, 3, 33)),
        ((0, 6, 1, 0), (7, 19, 3, 34)),
        ((7, 20, 3, 34),),
    ]:
        assert untrue({"1": Histogram(((5, 5, 4, 20),), 2), "0": Histogram(bins)}, losses) == ["0"]


@pytest.mark.parametrize("m", [20, 300, 30_000])
def test_limits_on_scores_are_near_the_exact_duels(m):
    rng = np.random.default_rng(m)
    scores = [rng.random(m), rng.beta(1, 4, m), rng.beta(0.3, 0.3, m), rng.normal(0.5, 0.1, m)]
    scores += [rng.binomial(9, 0.3, m) / 9, 0.5 + (rng.random(m) < 0.2) * rng.normal(0, 0.2, m)]
    # Rounding to a prime grid spares the oracle's time, and misses the tally's grid.
    units = np.ceil(np.rint(np.clip(scores, 0, 1) * 499) / 499 * BILLION).astype(int)
    losses = losses_of(units, slack=units % BILLION > 0)
    for versus, values in [(None, units / BILLION), ("4", (1 + (units[4] - units) / BILLION) / 2)]:
        histograms = merged(losses.tally(versus), range(len(units)), 32)
        summaries = [histogram.summary(versus is not None) for histogram in histograms]
        # On a few hundred skewed scores, no stake and blocks come quite within 8%.
        for alpha, allowed in [(0.025, 1.16), (1e-3, 1.082 if m == 300 else 1.08)]:
            found = cheap_bounds(summaries, m, -math.log(alpha), 2)
            for row, limit in zip(values, found, strict=True):
                exact = gaffke_oracle.margin(*np.unique(row.round(7), return_counts=True), alpha)
                assert 1 - 1e-4 <= (float(limit.bound) - row.mean()) / exact <= allowed
