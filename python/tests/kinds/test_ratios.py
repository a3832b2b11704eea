"""Precision, recall, specificity and F1 in `certify`, `compare` and `rank`."""

import itertools
import json
from decimal import Decimal
from functools import cache, partial
from unittest.mock import patch

import numpy as np
import pytest
from batches import misjudged
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy import stats
from sklearn import metrics

import riskproof
from riskproof import CertificateRejected, InputError
from riskproof.kinds import kind_of

SCORERS = {
    "precision": partial(metrics.precision_score, zero_division=np.nan),
    "recall": partial(metrics.recall_score, zero_division=np.nan),
    "specificity": partial(metrics.recall_score, pos_label=0, zero_division=np.nan),
    "f1": partial(metrics.f1_score, zero_division=np.nan),
}
VERBS = riskproof.certify, partial(riskproof.compare, baseline="a"), riskproof.rank


def classifiers(rows, seed=0, positive=0.3, noises=(0.3, 0.5, 2.5)):
    """Labels, and the predictions of classifiers that share most of their mistakes."""
    chance = np.random.default_rng(seed)
    labels = (chance.random(rows) < positive).astype(int)
    shared = 2.6 * labels + chance.normal(0, 0.8, rows)
    predictions = [(shared + chance.normal(0, noise, rows) > 1.9).astype(int) for noise in noises]
    return dict(zip("abc", predictions, strict=False)), labels


def observed(result):
    return 1 - result.to_frame()["observed"].to_numpy()


@given(st.lists(st.tuples(*[st.integers(0, 1)] * 3), max_size=30), st.sampled_from(list(SCORERS)))
def test_the_observed_value_is_scikit_learns(rows, metric):
    labels, first, second = map(list, zip((0, 0, 0), (1, 1, 0), *rows, strict=True))
    result = riskproof.rank({"a": first, "b": second}, label=labels, metric=metric)
    due = [SCORERS[metric](labels, predictions) for predictions in (first, second)]
    assert observed(result) == pytest.approx(due, nan_ok=True)


@pytest.mark.parametrize("metric", SCORERS)
@pytest.mark.parametrize("rows", [60, 3_000, 200_000])
def test_one_interval_is_clopper_and_pearsons_on_the_rows_that_count(metric, rows):
    table, labels = classifiers(rows, noises=[0.5])
    tn, fp, fn, tp = metrics.confusion_matrix(labels, table["a"]).ravel()
    counts = {
        "precision": (tp, fp),
        "recall": (tp, fn),
        "specificity": (tn, fp),
        "f1": (tp, fp + fn),
    }
    hits, misses = map(int, counts[metric])
    low, high = stats.binomtest(hits, hits + misses).proportion_ci(0.95)
    if metric == "f1":
        low, high = 2 * low / (1 + low), 2 * high / (1 + high)
    winner = riskproof.certify(table, label=labels, metric=metric).winner
    lower, upper = 1 - float(winner.upper), 1 - float(winner.lower)
    assert lower <= low and high <= upper
    assert upper - lower <= 1.001 * (high - low)


@pytest.mark.parametrize("seed", range(3))
def test_a_difference_of_f1_scores_is_nearly_as_narrow_as_the_bootstraps(seed):
    table, labels = classifiers(3_000, seed, positive=0.1, noises=(0.45, 0.6))
    [gain] = riskproof.compare(table, label=labels, metric="f1", baseline="a").candidates
    shares = np.bincount(4 * labels + 2 * table["a"] + table["b"], minlength=8) / len(labels)
    drawn = np.random.default_rng(0).multinomial(len(labels), shares, 20_000).reshape(-1, 2, 2, 2)

    def f1(counts):
        hits = 2 * counts[:, 1, 1]
        return hits / (hits + counts[:, 0, 1] + counts[:, 1, 0])

    low, high = np.quantile(f1(drawn.sum(axis=2)) - f1(drawn.sum(axis=3)), [0.025, 0.975])
    assert gain.gain_lower < low and high < gain.gain_upper
    assert float(gain.gain_upper - gain.gain_lower) <= 1.25 * (high - low)


def test_a_candidate_that_never_predicts_the_class_counts_but_is_not_selected():
    labels = [0, 1] * 20
    table = {"never": [0] * 40, "contrary": [1, 0] * 20}
    result = riskproof.certify(table, label=labels, metric="precision", eta=1)
    assert (result.selected, result.tried) == ("contrary", 2)
    assert (result.candidates[0].lower, result.candidates[0].upper) == (0, 1)
    assert "'never' has no precision on these examples, as it never predicts '1'" in " ".join(
        str(result).split()
    )
    with pytest.raises(InputError, match="no candidate has a precision"):
        riskproof.certify({"never": table["never"]}, label=labels, metric="precision")


@pytest.mark.parametrize(
    ("ask", "anytime"),
    [
        (riskproof.certify, False),
        (riskproof.certify, True),
        (riskproof.rank, True),
        (partial(riskproof.compare, baseline="a"), True),
    ],
)
def test_no_examples_are_estimated_to_settle_a_candidate_that_has_no_value(ask, anytime):
    table, labels = classifiers(400)
    options = {"label": labels, "metric": "precision", "anytime": anytime}
    assert "Estimate" in str(ask(table, **options))
    assert "Estimate" not in str(ask({**table, "never": np.zeros(400, int)}, **options))


def test_the_verdict_names_the_class_and_the_population():
    table, labels = classifiers(400)
    options = {"label": np.array(["ham", "spam"])[labels], "metric": "f1", "positive": "spam"}
    words = {name: np.array(["ham", "spam"])[column] for name, column in table.items()}
    sites = np.arange(400) % 2
    report = " ".join(str(riskproof.certify(words, by=sites, **options)).split())
    assert "pooled F1 score for the class 'spam' (each group weighing equally) over the 2" in report
    for site in 0, 1:
        score = metrics.f1_score(labels[sites == site], table["a"][sites == site])
        assert f" {site} 200 {100 * score:.1f}%" in report


@pytest.mark.parametrize("method", ["kl", "hoeffding"])
def test_methods_for_means_are_refused(method):
    table, labels = classifiers(50)
    with pytest.raises(InputError, match="no theorem covers"):
        riskproof.certify(table, label=labels, metric="recall", method=method)


# The kernel, and recounts

PATIENTS = np.random.default_rng(0).integers(0, 150, 400)
SAMPLINGS = {
    "rows": {},
    "anytime": {"anytime": True},
    "groups": {"by": np.arange(400) % 3 // 2},
    "clusters": {"cluster": PATIENTS},
    "capped": {"cluster": PATIENTS % 60, "cluster_size": 20},
    "unknown": {"missing": "unknown"},
}


@cache
@patch("riskproof.kinds.kernel.Budget.STEPS", 300)
@patch("riskproof.samplings.rate_testing.QUICK_STRETCHES", 0)
def case(sampling, metric, verb):
    """A result whose tests are few, as the kernel is slow, and the arguments that recount it."""
    table, labels = classifiers(400)
    if sampling == "unknown":
        table["b"] = [None if row % 40 == 0 else int(cell) for row, cell in enumerate(table["b"])]
    options = SAMPLINGS[sampling]
    result = VERBS[verb](table, label=labels, metric=metric, **options)
    arrays = {key: value for key, value in options.items() if key in ("by", "cluster")}
    return result, {"data": table, "label": labels, **arrays}


CASES = [
    (sampling, metric, (row + column) % 3)
    for row, sampling in enumerate(SAMPLINGS)
    for column, metric in enumerate(["precision", "recall", "f1"])
]


def test_the_kernel_accepts_every_sampling_and_kind():
    results = [case(*each)[0] for each in CASES]
    table, labels = classifiers(400)
    results.append(
        riskproof.certify(classifiers(400, noises=(0.5, 0.5))[0], label=labels, metric="f1")
    )
    results.append(riskproof.rank(table, label=labels, metric="f1", tried=500))  # by intervals
    table["c"] = 0 * labels
    results.append(riskproof.certify(table, label=labels, metric="precision", method="exact"))
    assert misjudged(results, True) == []


def test_the_kernel_rejects_a_gap_that_is_a_little_tighter():
    tighter = []
    for sampling, metric in itertools.product(["rows", "clusters"], ["precision", "recall"]):
        result = case(sampling, metric, 1)[0]
        first, limits = result.candidates[0], result.witness[0]
        bound = limits.gain.bound - Decimal("0.002")
        gain = replace(limits.gain, bound=bound)
        tighter.append(replace(result, candidates=(first,), witness=(replace(limits, gain=gain),)))
    assert misjudged(tighter, False) == []


@pytest.mark.parametrize(("sampling", "metric", "verb"), CASES)
def test_a_saved_result_is_recounted_and_found_again(sampling, metric, verb, tmp_path, unproved):
    result, arguments = case(sampling, metric, verb)
    replace(result, witness=None).save(tmp_path / "result.json")
    assert str(riskproof.verify(tmp_path / "result.json", **arguments))
    checks = kind_of(result).checks()
    assert checks.is_witnessed(result) and not list(checks.overclaims(result))

    changed = arguments["label"].copy()
    changed[np.flatnonzero(changed & arguments["data"]["a"])[0]] = 0
    with pytest.raises(CertificateRejected):
        riskproof.verify(result, **arguments | {"label": changed})


def forged(tmp_path, edit):
    case("rows", "f1", 1)[0].save(path := tmp_path / "result.json")
    fields = json.loads(path.read_text())
    edit(fields)
    path.write_text(json.dumps(fields))
    return path


def test_cells_must_agree_with_each_other_and_with_the_metric(tmp_path, unproved):
    def move_an_example(cells):
        cells[0][0] -= 1
        cells[1][0] += 1

    def without_metric(fields):
        del fields["reading"]

    with pytest.raises(CertificateRejected, match="do not fit their histograms"):
        riskproof.verify(
            forged(tmp_path, lambda c: move_an_example(c["candidates"][0]["differences"]["cells"]))
        )
    with pytest.raises(CertificateRejected, match="does not fit its errors"):
        riskproof.verify(forged(tmp_path, lambda c: c["baseline"].update(errors=1)))
    with pytest.raises(InputError, match="must have cells if the metric is a ratio"):
        riskproof.verify(forged(tmp_path, without_metric))
    with pytest.raises(InputError, match="out of range"):
        riskproof.verify(
            forged(tmp_path, lambda c: c["baseline"]["histogram"]["cells"].append([1, [1, 1], []]))
        )


def test_a_limit_for_independent_rows_is_rejected_at_any_time():
    table, labels = classifiers(400, noises=[0.5])
    rows, anytime = (
        riskproof.certify(table, label=labels, metric="precision", anytime=anytime)
        for anytime in (False, True)
    )
    assert rows.winner.upper < anytime.winner.upper
    assert (
        misjudged([replace(anytime, candidates=rows.candidates, witness=rows.witness)], False) == []
    )


@pytest.mark.parametrize("metric", SCORERS)
def test_unknown_predictions_are_taken_at_their_worst(metric):
    table, labels = classifiers(200, noises=[0.5])
    gaps = [*np.flatnonzero(labels)[:2], *np.flatnonzero(labels == 0)[:1]]
    column = [None if row in gaps else int(cell) for row, cell in enumerate(table["a"])]
    options = {"label": labels, "metric": metric}
    unknown = riskproof.certify({"a": column}, missing="unknown", **options).winner
    winners = []
    for answers in itertools.product([0, 1], repeat=len(gaps)):
        table["a"][gaps] = answers
        winners.append(riskproof.certify(table, **options).winner)
    assert float(unknown.upper) == pytest.approx(float(max(w.upper for w in winners)), abs=2e-6)
    assert float(unknown.lower) == pytest.approx(float(min(w.lower for w in winners)), abs=2e-6)


# Coverage

LAW = np.array([0.52, 0.08, 0.03, 0.02, 0.04, 0.09, 0.04, 0.18])
"""Of a label and two predictions, as three bits."""
DELTA, DRAWS = 0.5, 40


@pytest.mark.parametrize("metric", ["precision", "recall", "f1"])
@pytest.mark.parametrize("copies", [1, 5])
@pytest.mark.usefixtures("short_exact_tests")
def test_intervals_and_gains_cover_the_truth(metric, copies):
    """With copies, each patient's images are all alike, so treating them as rows would fail."""
    bits = np.array(list(itertools.product([0, 1], repeat=3))).T
    first, second = (SCORERS[metric](bits[0], row, sample_weight=LAW) for row in bits[1:])
    chance, failures = np.random.default_rng(0), np.zeros(2)
    options = {"metric": metric, "delta": DELTA}
    if copies > 1:
        options["cluster"] = np.repeat(np.arange(150), copies)
    for _ in range(DRAWS // copies):
        labels, a, b = np.repeat(bits[:, chance.choice(8, 150, p=LAW)], copies, axis=1)
        own = riskproof.certify({"a": a}, label=labels, **options).winner
        [gain] = riskproof.compare(
            {"a": a, "b": b}, label=labels, baseline="a", **options
        ).candidates
        failures[0] += not own.lower <= 1 - first <= own.upper
        failures[1] += not gain.gain_lower <= second - first <= gain.gain_upper
    assert (failures <= stats.binom.ppf(0.95, DRAWS // copies, DELTA)).all()
    assert failures.any(), "so large a δ should fail now and then"
