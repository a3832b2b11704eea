"""Bounds that hold whatever the missing results were."""

import json
import re
from dataclasses import replace as with_fields
from decimal import Decimal

import numpy as np
import pytest
from batches import misjudged
from kinds.corners import VERBS, assert_sound, binary, graded, holed, ids, samplings
from kinds.test_coverage import failure_rate
from loaded import load_losses
from msgspec.structs import replace

import riskproof
from riskproof.bounds.histograms import merged, untrue
from riskproof.bounds.summaries import Histogram
from riskproof.cli import main
from riskproof.common.settings import Settings
from riskproof.common.shards import Local
from riskproof.common.validation import BILLION
from riskproof.inputs.reading import Reading
from riskproof.kinds import kind_of, load
from riskproof.kinds.comparison import search as comparison
from riskproof.kinds.ranking import search as ranking
from riskproof.kinds.selection import search as selection
from riskproof.losses import Losses
from riskproof.losses.chunks import Chunk, ChunkStore
from riskproof.losses.prefixes import of_prefixes
from riskproof.samplings.sample import each_stratum

UNKNOWN = {"missing": "unknown"}
SETTINGS, READING = Settings.read("auto", "0.05", "0", None), Reading("losses", **UNKNOWN)


def counted(losses, result, options):
    return load_losses(losses, result.reading, **options)[0]


def of_cells(low, high, padding=0):
    """The losses with these cells, in two pieces, and some more examples that are unknown."""
    halves = zip(*(np.array_split(np.int32(end), 2, axis=1) for end in (low, high)), strict=True)
    store = ChunkStore(map(Chunk.of, halves))
    totals = store.totals + np.array([[0], [padding * BILLION], [0]])
    positions, fractional = {str(k): k for k in range(len(low))}, bool(totals[2].any())
    found = Losses.of_totals(store.examples + padding, positions, totals, fractional, Local(store))
    return with_fields(found, padding_unknown=True)


def every_kind(losses):
    return [
        selection.strongest(losses, SETTINGS, READING),
        comparison.strongest(losses, "1", SETTINGS, READING),
        ranking.strongest(losses, SETTINGS, READING),
    ]


# The summaries are true of every completion


def assert_holds(histogram, low, high, values, difference):
    """Deal the values out to the bins that the kernel is given, as Lean's `Binned` asks."""
    low, high, values = (each + BILLION * difference for each in (low, high, values))
    bins, undealt = histogram.summary(difference).bins, np.ones(len(values), bool)
    for place, (start, stop, count, least, most) in enumerate(bins):
        of_its_sort = (low < high) == (place >= len(histogram.bins))
        dealt = undealt & of_its_sort & (start <= low) & (high <= stop)
        assert dealt.sum() == count
        assert ((start <= values[dealt]) & (values[dealt] <= stop)).all()
        assert least <= values[dealt].sum() <= most
        undealt &= ~dealt
    assert not undealt.any()


def statistics(result):
    """Each stored histogram, with the candidate whose loss it adds and any that it subtracts."""
    baseline = getattr(result, "baseline", None)
    for c in (*result.candidates, *filter(None, [baseline])):
        if c.histogram:
            yield c.histogram, int(c.name), None
        if getattr(c, "differences", None):
            yield c.differences, int(baseline.name if baseline else result.selected), int(c.name)
        for win in getattr(c, "wins", ()):
            yield win.differences, int(c.name), int(win.rival)


def in_layers(losses, options):
    """Each layer's rows, in billionths. A cluster has its mean, once or for each of its rows."""
    units = np.rint(losses * 100).astype(np.int64) * BILLION // 100
    if "cluster" in options:
        clusters = options["cluster"]
        units = np.array([units[clusters == c].sum(0) // (clusters == c).sum() for c in clusters])
        if "cluster_size" not in options:
            return [units[np.unique(clusters, return_index=True)[1]]]
        layers = np.bincount(clusters)[clusters]
    else:
        layers = options.get("by", np.zeros(len(units)))
    return [units[layers == layer] for layer in np.unique(layers)]


EVEN_MEANS = samplings(240) | {
    "equal clusters": {"cluster": np.arange(240) // 4},
    "clusters": {"cluster": ids(*[1, 2, 4, 5] * 20)},
    "capped clusters": {"cluster": ids(*[1, 2, 4, 5] * 20), "cluster_size": 5},
}
"""The mean of hundredths over such a cluster needs no rounding."""


@pytest.mark.parametrize("options", EVEN_MEANS.values(), ids=EVEN_MEANS)
@pytest.mark.parametrize("kind", VERBS)
def test_the_summaries_are_true_of_every_completion(kind, options):
    random = np.random.default_rng(0)
    scaled = binary(240, (0.1, 0.8, 0.13)) * random.integers(50, 101, (240, 3)) / 100
    for losses in map(holed, (binary(240, (0.1, 0.7, 0.13)), scaled)):
        found = list(statistics(VERBS[kind](losses, **UNKNOWN, **options)))
        assert any(h.unknown for histograms, _, _ in found for h in each_stratum(histograms))
        fillings = [0, 1, *(random.integers(0, top + 1, losses.shape) / top for top in (1, 100))]
        layers = [in_layers(np.where(np.isnan(losses), f, losses), options) for f in fillings]
        for histograms, first, second in found:
            for histogram, low, high, *completions in zip(
                each_stratum(histograms), *layers, strict=True
            ):
                less = np.zeros(3, int) if second is None else np.eye(3, dtype=int)[second]
                ends = low[:, first] - high @ less, high[:, first] - low @ less
                for each in (low, high, *completions):
                    assert_holds(histogram, *ends, each[:, first] - each @ less, less.any())


@pytest.mark.parametrize("most_bins", [1, 3, 32])
@pytest.mark.parametrize("padding", [0, 7])
def test_any_intervals_are_binned_truly_and_recounted(most_bins, padding, monkeypatch):
    monkeypatch.setattr("riskproof.losses.chunks.MEMORY_BYTES", 1000)
    random = np.random.default_rng(most_bins)
    low, high = np.sort(random.integers(0, 1001, (2, 4, 500)), axis=0) * BILLION // 1000
    high = np.where(random.random((4, 500)) < [[0], [0.1], [0.5], [1]], high, low)
    losses = of_cells(low, high, padding)
    low = np.pad(low, [(0, 0), (0, padding)])
    high = np.pad(high, [(0, 0), (0, padding)], constant_values=BILLION)
    values = random.integers(low, high, endpoint=True)
    for versus in (None, "0", "2"):
        histograms = merged(losses.tally(versus), range(4), most_bins)
        assert not untrue(dict(zip("0123", histograms, strict=True)), losses, versus)
        for k, histogram in enumerate(histograms):
            histogram.check("it", losses.examples, versus is not None)
            if versus is None:
                assert_holds(histogram, low[k], high[k], values[k], False)
            elif (anchor := int(versus)) == k:
                assert histogram == Histogram(((0, 0, losses.examples, 0),))
            else:
                ends = low[anchor] - high[k], high[anchor] - low[k]
                assert_holds(histogram, *ends, values[anchor] - values[k], True)


def test_candidates_of_different_lengths_keep_their_own_unknown_results():
    high = np.full((1, 10), BILLION, np.int32)
    losses = of_prefixes({"a": np.zeros((1, 6), bool), "b": (0 * high, high)})
    histograms = dict(zip("ab", merged(losses.tally("a"), [0, 1], 4), strict=True))
    assert histograms["b"] == Histogram((), unknown=((-BILLION, 0, 6, -6 * BILLION, 0),))
    assert not untrue(histograms, losses, "a")


# Coverage and width


@pytest.mark.parametrize("hidden", [0, 1], ids=["where right", "where wrong"])
@pytest.mark.parametrize("kind", VERBS)
@pytest.mark.usefixtures("short_exact_tests")
def test_claims_hold_when_what_is_missing_depends_on_the_result(kind, hidden):
    risks = np.array([0.3, 0.32])

    def draw(seed):
        losses = binary(600, risks, seed)
        gaps = holed(losses, (0.7, 0) if hidden == 0 else (0, 0.7), seed + 100)
        return np.where(losses == hidden, gaps, losses)

    def filled(seed):
        return np.nan_to_num(draw(seed), nan=1 - hidden)

    assert failure_rate(kind, draw, risks, delta=0.2, **UNKNOWN) <= 0.2
    assert failure_rate(kind, filled, risks, runs=5, delta=0.2) == 1


@pytest.mark.parametrize("options", samplings(900).values(), ids=samplings(900))
def test_bounds_are_nearly_those_of_the_worst_completion(options):
    losses = holed(binary(900), (0.03, 0.03, 0.03))
    worst = np.nan_to_num(losses, nan=1)
    results = (
        riskproof.certify(losses, losses=True, **UNKNOWN, **options),
        riskproof.certify(worst, losses=True, **options),
    )
    found, filled = (result.to_frame() for result in results)
    assert list(found["observed"]) == list(filled["observed"])
    ratios = (found["upper"] - found["observed"]) / (filled["upper"] - filled["observed"])
    # With clusters, the kernel has time for the exact test of only some of the limits.
    assert ratios.between(0.97 if "cluster" in options else 0.999, 1.1).all()

    worst[np.isnan(losses[:, 1]), 1] = 0
    found = VERBS["comparison"](losses, **UNKNOWN, **options).to_frame()
    filled = VERBS["comparison"](worst, **options).to_frame()
    ratios = (found["gain"] - found["gain_lower"]) / (filled["gain"] - filled["gain_lower"])
    assert ratios.between(0.999, 1.15).all()


@pytest.mark.parametrize("losses", [binary(300), graded(300)], ids=["binary", "graded"])
def test_a_pair_that_lacks_nothing_loses_nothing(losses):
    whole = VERBS["comparison"](losses)
    partial = VERBS["comparison"](holed(losses, (0.2, 0, 0)), **UNKNOWN)
    assert partial.witness[1] == whole.witness[1]


@pytest.mark.parametrize("options", samplings(300).values(), ids=samplings(300))
@pytest.mark.parametrize("kind", VERBS)
def test_with_nothing_missing_the_option_changes_nothing(kind, options):
    for losses in (binary(300), graded(300)):
        plain, declared = (VERBS[kind](losses, **options, **more) for more in ({}, UNKNOWN))
        assert replace(declared, reading=plain.reading).to_json() == plain.to_json()
        assert "Missing" not in declared.to_text()


# The kernel and the recount

SAMPLES = [
    holed(binary(300)),
    holed(graded(300), (0.02, 0.02, 0.5)),
    holed(binary(300), (1, 0, 0)),
    holed(binary(300), (0, 1, 1)),
    np.full((6, 2), np.nan),
]


def test_examples_with_no_row_are_unknown_cells():
    cells = binary(280).T * BILLION
    padded = of_cells(cells, cells, padding=20)
    ends = (np.pad(cells, [(0, 0), (0, 20)], constant_values=end) for end in (0, BILLION))
    assert every_kind(padded) == every_kind(of_cells(*ends))
    for certificate in every_kind(padded):
        assert_sound(certificate, padded)


def test_a_missing_total_spoils_only_one_place_of_the_other_ranks():
    errors = {"0": 500, "1": 10, "2": 200, "3": 500}
    board = Losses(500, errors, {"0": 0})
    selected, ranked = (kind.strongest(board, SETTINGS, READING) for kind in (selection, ranking))
    assert selected.contenders == ("0", "1")
    assert (selected.candidates[0].lower, selected.candidates[0].upper) == (0, 1)
    ranks = [(c.best_rank, c.worst_rank) for c in ranked.candidates]
    assert ranks == [(1, 4), (1, 2), (2, 3), (3, 4)]
    assert not misjudged([selected, ranked], True)
    unknown, best, *others = ranked.candidates
    forged = [
        replace(ranked, candidates=(unknown, replace(best, worst_rank=1), *others)),
        replace(ranked, candidates=(replace(unknown, worst_rank=3), best, *others)),
    ]
    assert not misjudged(forged, False)


def test_the_kernel_rejects_the_bounds_of_a_completion():
    losses, forged = holed(binary(300)), []
    for kind in ("selection", "comparison"):
        honest, filled = VERBS[kind](losses, **UNKNOWN), VERBS[kind](np.nan_to_num(losses, nan=1))
        claim = "lower" if kind == "selection" else "gain_lower"
        candidates = tuple(
            replace(own, **{claim: getattr(other, claim)})
            for own, other in zip(honest.candidates, filled.candidates, strict=True)
        )
        forged.append(replace(honest, candidates=candidates, witness=filled.witness))
    assert not misjudged(forged, False)


@pytest.mark.parametrize("options", samplings(300).values(), ids=samplings(300))
@pytest.mark.parametrize("kind", VERBS)
def test_a_recount_rejects_the_counts_of_a_completion(kind, options):
    """Even if the certificate gives the true range of each total."""
    losses = holed(binary(300, (0.1, 0.7, 0.13)))
    honest = VERBS[kind](losses, **UNKNOWN, **options)
    found, miscounts = counted(losses, honest, options), kind_of(honest).checks().miscounts
    filled = VERBS[kind](np.nan_to_num(losses, nan=1), **options)
    assert "errors for" in next(miscounts(filled, found))

    def with_true_total(candidate):
        return replace(candidate, errors_at_least=found.errors_at_least.get(candidate.name))

    forged = replace(filled, candidates=tuple(map(with_true_total, filled.candidates)))
    if kind == "comparison":
        forged = replace(forged, baseline=with_true_total(forged.baseline))
    failures = list(miscounts(forged, found))
    assert failures
    assert not any("errors for" in failure for failure in failures)


@pytest.mark.parametrize("versus", [None, "1"])
def test_a_recount_notices_any_edit_of_an_unknown_bin(versus):
    high = np.rint(graded(300).T * BILLION)
    losses = of_cells(np.where(np.arange(300) % 5, high, 0), high, padding=3)
    [honest] = merged(losses.tally(versus), [0], 8)
    edits = []
    for place, (low, high, count, least, most) in enumerate(honest.unknown):
        for edited in (
            [],
            [(low + 1, high, count, least, most)],
            [(low, high - 1, count, least, most)],
            [(low, high, count - 1, least, most)],
            [(low, high, count, least + 1, most)],
            [(low, high, count, least, most - 1)],
        ):
            edits.append((*honest.unknown[:place], *edited, *honest.unknown[place + 1 :]))
    assert len(edits) >= 12
    for unknown in edits:
        assert untrue({"0": replace(honest, unknown=unknown)}, losses, versus) == ["0"]


def test_a_recount_rejects_moments_of_unknown_results():
    losses = holed(graded(300))
    honest = VERBS["selection"](losses, method="kl", **UNKNOWN)
    candidates = tuple(replace(c, moments=(Decimal(300),) * 3) for c in honest.candidates)
    forged = replace(honest, method="kl+paired", candidates=candidates)
    [failure] = kind_of(forged).checks().miscounts(forged, counted(losses, honest, {}))
    assert "results are unknown" in failure


@pytest.mark.parametrize(
    "unknown",
    [
        [[0, 0, 1, 0, 0]],
        [[-BILLION - 1, 0, 1, 0, 0]],
        [[0, BILLION + 1, 1, 0, 0]],
        [[0, BILLION, 301, 0, 0]],
        [[0, BILLION, 1, 2, 1]],
        [[0, BILLION, 1, -1, 1]],
        [[0, BILLION, 1, 0, BILLION + 1]],
        [[0, BILLION, 0, 0, 0]] * 65,
    ],
)
def test_malformed_unknown_bins_are_refused(unknown, tmp_path):
    fields = json.loads(VERBS["comparison"](SAMPLES[0], **UNKNOWN).to_json())
    fields["candidates"][0]["differences"]["unknown"] = unknown
    (tmp_path / "c.json").write_text(json.dumps(fields))
    with pytest.raises(riskproof.InputError, match="unknown bin"):
        load(tmp_path / "c.json")


# Reports and plans

GAPS = {
    "old": [None] * 40 + [1] * 340 + [0] * 20,
    "new": [0] * 30 + [1] * 350 + [0] * 20,
}
"""The new one fails just where the baseline's results are missing."""


def words(result):
    return " ".join(str(result).split())


def test_a_regression_does_not_hide_behind_the_gaps_of_the_baseline():
    assert riskproof.compare(GAPS, scores=True, baseline="old", missing="error").gate(0.01).passed
    result = riskproof.compare(GAPS, scores=True, baseline="old", **UNKNOWN)
    assert not result.gate(0.01).passed
    assert result.candidates[0].verdict == "undecided"
    assert "(observed -7.5 to +2.5: mean score 87.50% against 85.00% to 95.00%)" in words(result)
    assert "10.0% of the results of old are unknown, the equivalent of 40 of" in words(result)
    assert re.search(r"They account for 10\.0 of the 1\d\.\d points", words(result))
    assert result.to_frame()["gain"][0] == -0.075


def test_a_report_gives_what_is_unknown_in_its_own_units():
    scores = {"a": [None] * 10 + [9] * 190, "b": [None] * 5 + [8] * 195}
    result = riskproof.certify(scores, scores=True, range=(0, 10), **UNKNOWN)
    assert "(observed 8.55 to 9.05)" in words(result)
    assert "2 candidates have unknown results. The largest share is that of a: 5.00%" in words(
        result
    )
    assert "They account for 0.500 of the " in words(result)
    assert list(result.to_frame()["unknown"]) == [0.05, 0.025]


@pytest.mark.parametrize("verb", [riskproof.certify, riskproof.rank])
@pytest.mark.parametrize("anytime", [False, True])
def test_a_report_names_no_plain_leader_and_makes_no_forecast(verb, anytime):
    report = words(verb(GAPS, scores=True, anytime=anytime, **UNKNOWN))
    assert "new did best with unknown results at their worst" in report
    assert re.search(r"old 85\.0+% to 95\.0+%", report)
    assert "Estimate" not in report


def test_a_plan_allows_for_unknown_results_or_says_that_it_cannot():
    estimate = riskproof.plan(GAPS, scores=True, gap=0.09, **UNKNOWN)
    assert "same share of unknown results" in words(estimate)
    times = estimate.examples_if_leads_hold / 400
    larger = [{name: GAPS[name] * int(n) for name in GAPS} for n in (times / 2, times + 1)]
    gaps = [riskproof.certify(each, scores=True, **UNKNOWN).excess_risk for each in larger]
    assert gaps[0] > 0.09 >= gaps[1]
    with pytest.raises(riskproof.InputError, match=r"they alone leave a gap of about 0\.075"):
        riskproof.plan(GAPS, scores=True, gap=0.05, **UNKNOWN)


# From each shape of input

TRIALS = [
    (name, example, trial, score)
    for name, scores in GAPS.items()
    for example, score in enumerate(scores)
    for trial in range(2)
]


def long_table(rows):
    return dict(zip(("model", "id", "epoch", "score"), zip(*rows, strict=True), strict=True))


SHAPES = {
    "absent rows": (
        long_table(row for row in TRIALS if row[2] == 0 and row[3] is not None),
        {"scores": True},
        {"old": (20, 60), "new": (50, 50)},
    ),
    "one repeat of two": (
        long_table((*row[:3], 1 if row[2] and row[3] is None else row[3]) for row in TRIALS),
        {"scores": True, "repeats": "average"},
        {"old": (20, 40), "new": (50, 50)},
    ),
    "examples with no row": (
        {"id": range(360)} | {name: scores[40:] for name, scores in GAPS.items()},
        {"scores": True, "examples": 400},
        {"old": (20, 60), "new": (20, 60)},
    ),
    "empty predictions": (
        {
            "label": ["cat", "dog"] * 200,
            "old": [""] * 40 + ["cat", "dog"] * 170 + ["cat"] * 20,
            "new": ["dog"] * 30 + ["cat", "dog"] * 185,
        },
        {},
        {"old": (10, 50), "new": (15, 15)},
    ),
}
"""The data, how to read it, and the range of each candidate's errors."""


@pytest.mark.parametrize(("data", "options", "errors"), SHAPES.values(), ids=SHAPES)
@pytest.mark.usefixtures("short_exact_tests")
@pytest.mark.usefixtures("unproved")
def test_each_way_to_lack_a_result_is_bounded_and_recounted(data, options, errors):
    result = riskproof.certify(data, **options, **UNKNOWN)
    for c in result.candidates:
        assert (c.fewest_errors, c.errors) == errors[c.name]
        assert c.lower * 400 < c.fewest_errors <= c.errors < c.upper * 400
    assert riskproof.verify(result, data=data).counted
    gains = riskproof.compare(data, baseline="old", **options, **UNKNOWN)
    assert gains.candidates[0].gain_lower * 400 < errors["old"][0] - errors["new"][1]
    assert riskproof.verify(gains, data=data).counted


def test_a_leaderboard_may_lack_a_total():
    board = {"model": ["a", "b", "c"], "accuracy": ["91%", None, "60%"]}
    result = riskproof.rank(board, scores=True, examples=1000, **UNKNOWN)
    assert [(c.best_rank, c.worst_rank) for c in result.candidates] == [(1, 2), (1, 3), (2, 3)]
    assert "100% of the results of b are unknown" in words(result)
    assert riskproof.verify(result, data=board).counted


@pytest.mark.usefixtures("short_exact_tests")
def test_the_command_fails_the_gate_and_rejects_a_forgery(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = zip(range(400), *GAPS.values(), strict=True)
    lines = (f"{example},{'' if old is None else old},{new}\n" for example, old, new in rows)
    (tmp_path / "gaps.csv").write_text("id,old,new\n" + "".join(lines))
    compare = ["compare", "gaps.csv", "--scores", "--baseline", "old"]
    assert main([*compare, "--missing", "unknown", "--max-regression", "0.01", "--verify"]) == 4
    assert main([*compare, "--missing", "unknown", "--out", "honest.json"]) == 0
    assert main(["verify", "honest.json", "--data", "gaps.csv"]) == 0

    assert main([*compare, "--missing", "error", "--out", "forged.json"]) == 0
    forged = json.loads((tmp_path / "forged.json").read_text())
    forged["reading"]["missing"], forged["baseline"]["errors_at_least"] = "unknown", 20
    (tmp_path / "forged.json").write_text(json.dumps(forged))
    assert main(["verify", "forged.json", "--data", "gaps.csv"]) == 1
    assert "the differences of 'new' from 'old' are not the data's" in capsys.readouterr().err
