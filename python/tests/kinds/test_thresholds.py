"""Thresholds: against a plain fallback procedure, in simulation, in the kernel, and as used."""

import json
import math
import sys
from functools import cache

import batches
import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from scipy.special import bdtr, expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

import riskproof
from riskproof import CertificateRejected, InputError, RiskTooHigh
from riskproof.cli import main
from riskproof.common.doubles import rank
from riskproof.kinds.thresholds.cells import Cells
from riskproof.kinds.thresholds.claims import overclaims
from riskproof.kinds.thresholds.goals import goals_of
from riskproof.kinds.thresholds.walk import Tester as Binomial
from riskproof.kinds.thresholds.walk import runs
from riskproof.requirements import parse_requirement

EACH_METRIC = [
    *("precision >= 0.8", "recall >= 0.9", "specificity >= 0.9", "f1 >= 0.65", "accuracy >= 0.7"),
]


def scored(size=800, seed=0, places=6):
    generator = np.random.default_rng(seed)
    chance = expit(2 * generator.normal(size=size))
    return pd.DataFrame({"label": generator.random(size) < chance, "score": chance.round(places)})


def chosen(rows, require="precision >= 0.8", maximize="recall", **options):
    options.setdefault("thresholds", "score")
    return riskproof.choose(rows, require=require, maximize=maximize, **options)


@cache
def usual():
    return chosen(scored())


def p_value(text, flagged, label):
    """The binomial tail, written from the definitions of the metrics."""
    metric, _, target = text.split()
    target, wrong = float(target), (flagged != label).sum()
    misses, hits = {
        "precision": ((flagged & ~label).sum(), (flagged & label).sum()),
        "recall": ((~flagged & label).sum(), (flagged & label).sum()),
        "specificity": ((flagged & ~label).sum(), (~flagged & ~label).sum()),
        "f1": (wrong, (flagged & label).sum()),
        "accuracy": (wrong, len(label) - wrong),
    }[metric]
    share = (2 - 2 * target) / (2 - target) if metric == "f1" else 1 - target
    return bdtr(misses, misses + hits, share)


def plain_fallback(text, score, label, alpha):
    """The scores that pass as thresholds, tested one at a time."""
    [goal] = goals_of([parse_requirement(text)], None)
    total, carried, passed = sum(goal.anchors.values()), 0, set()
    for threshold in sorted({*score, *goal.anchors}, reverse=not text.startswith("recall")):
        carried += goal.anchors.get(threshold, 0)
        if carried and p_value(text, score >= threshold, label) <= alpha * carried / total:
            passed.add(threshold)
        else:
            carried = 0
    return passed & set(score)


def passing(result, score):
    """The scores that flag the same rows as some threshold that passed."""
    distinct = np.unique(score)
    below = np.concatenate([[-np.inf], distinct[:-1]])
    ranges = result.candidates[0].passed
    return {t for r in ranges for t in distinct[(r.low <= distinct) & (below < r.high)]}


@pytest.mark.parametrize("places", [2, 6])
@pytest.mark.parametrize("text", EACH_METRIC)
def test_stretches_pass_what_single_tests_pass(text, places):
    rows = scored(places=places)
    score, label = rows.score.to_numpy(), rows.label.to_numpy()
    expected = plain_fallback(text, score, label, 0.05 / 3)
    found = passing(chosen(rows, text, tried=3), score)
    assert len(expected) > 10
    assert expected <= found
    # A run may start or end at an anchor between two scores, and so reach one more of them.
    assert all(p_value(text, score >= t, label) <= 0.05 / 3 for t in found - expected)
    assert len(found - expected) <= 2


def test_two_requirements_share_delta_and_the_best_that_passed_is_selected():
    rows, texts = scored(3000), ["precision >= 0.7", "recall >= 0.6"]
    score, label = rows.score.to_numpy(), rows.label.to_numpy()
    both = set.intersection(*(plain_fallback(text, score, label, 0.025) for text in texts))
    result = chosen(rows, texts, "f1")
    assert passing(result, score) == both
    best = max(2 * (label & (score >= t)).sum() / (label.sum() + (score >= t).sum()) for t in both)
    assert metrics.f1_score(label, score >= result.threshold) == pytest.approx(best)


def test_the_observed_metrics_are_scikit_learn_s():
    rows, frame = scored(), usual().to_frame()
    [point] = frame[frame.threshold == usual().threshold].itertuples()
    flagged = rows.score >= usual().threshold
    assert point.passed
    assert point.specificity == pytest.approx(metrics.recall_score(~rows.label, ~flagged))
    for name in ("precision", "recall", "f1", "accuracy"):
        expected = getattr(metrics, f"{name}_score")(rows.label, flagged)
        assert getattr(point, name) == pytest.approx(expected)


LEVELS = np.linspace(0.025, 0.975, 20)
WAVES = np.resize([0.02, 0.02, 0.01, -0.0001], 20)


def chances_with_precision(precision):
    """The chance of a positive at each of `LEVELS`, if these are the precisions from the top."""
    return np.diff(precision * np.arange(1, 21), prepend=0)[::-1]


@pytest.mark.parametrize(
    ("text", "chances"),
    [
        ("precision >= 0.6", chances_with_precision(np.full(20, 0.5999))),
        ("precision >= 0.6", chances_with_precision(0.6 + WAVES * np.linspace(3, 0.5, 20))),
        ("recall >= 0.8001", np.full(20, 0.5)),
    ],
    ids=["just unmet everywhere", "not monotone", "recall just unmet"],
)
def test_a_false_pass_is_rare_but_happens(text, chances):
    assert ((chances >= 0) & (chances <= 1)).all()
    [goal] = goals_of([parse_requirement(text)], None)
    hits = chances[::-1].cumsum()[::-1]
    truth = hits / (chances.sum() if text.startswith("recall") else np.arange(20, 0, -1))
    short = LEVELS[truth < float(goal.target)]
    delta, draws, wrong = 0.05, 200, 0
    tester, generator = Binomial(goal, 1, delta, margins=0), np.random.default_rng(1)
    for _ in range(draws):
        level = generator.integers(20, size=3000)
        cells = Cells(LEVELS[level], generator.random(3000) < chances[level], goal.anchors)
        spans = [span for run in runs(cells, tester) for span in run]
        wrong += any(low <= cells.containing(t) <= high for low, high in spans for t in short)
    assert 0 < wrong <= draws * delta + 2 * math.sqrt(draws * delta * (1 - delta))


def test_the_weights_never_change():
    """Saved certificates rest on them."""
    [goal] = goals_of([parse_requirement("precision >= 0.9")], None)
    assert (len(goal.anchors), sum(goal.anchors.values()), goal.anchors[0.95]) == (62, 70279, 12545)


def test_the_map_to_lean_s_scores_is_increasing_and_leaves_no_gap():
    for value in (-sys.float_info.max, -1.0, -5e-324, -0.0, 0.0, 2.2e-308, 0.5, 1e308):
        assert rank(math.nextafter(value, math.inf)) == rank(value) + 1


SCALES = {
    "logits": lambda p: np.log(p / (1 - p)),
    "percent": lambda p: 100 * p,
    "votes": lambda p: np.floor(5 * p),
    "negative": lambda p: np.log(p),
    "huge": lambda p: (2 * p - 1) * sys.float_info.max,
    "neighbours": lambda p: 0.5 + np.floor(20 * p) * 2.0**-53,
}


@cache
def on_scale(name):
    rows = scored(1500)
    rows["score"] = SCALES[name](rows.score)
    return rows, chosen(rows, "recall >= 0.8", "precision")


@pytest.mark.parametrize("name", SCALES)
def test_the_printed_rule_flags_the_rows_that_were_counted(name):
    rows, result = on_scale(name)
    printed = float(result.to_text().split("score >= ")[1].split()[0].rstrip("."))
    flagged, best = rows.score >= printed, result.candidates[0].best
    assert printed == result.threshold == json.loads(result.to_json())["threshold"]
    assert (flagged & rows.label).sum() == best.true_positives
    assert (flagged & ~rows.label).sum() == best.false_positives


def test_a_declared_scale_gives_the_result_of_probabilities():
    rows = scored().assign(score=lambda rows: 1000 + 64 * rows.score)
    result = chosen(rows, scale={"score": (1000, 1064)})
    assert result.candidates[0].best.true_positives >= usual().candidates[0].best.true_positives
    assert "--scale" in chosen(rows).to_text()


def edited(result, **fields):
    [candidate] = result.candidates
    return replace(result, candidates=(replace(candidate, **fields),))


def test_the_kernel_accepts_what_is_found_and_agrees_on_forgeries():
    result, [passed] = usual(), usual().candidates[0].passed
    [run], best = passed.runs, result.candidates[0].best
    lenient = replace(best, threshold=0.3)
    forged = [
        replace(result, tried=4),
        replace(result, requirements=("precision >= 0.82",)),
        edited(result, best=lenient),
        edited(result, passed=(replace(passed, low=0.3),)),
        edited(result, passed=(replace(passed, high=1.0),)),
        edited(result, passed=(replace(passed, runs=(run[:1] + run[2:],)),)),
        edited(result, passed=(replace(passed, runs=(run[-1:],), high=passed.low),)),
    ]
    honest = [
        chosen(scored(300), ["recall >= 0.6", "f1 >= 0.6", "accuracy >= 0.6"]),
        chosen(scored(), ["precision >= 0.7", "specificity >= 80%"], delta="1e-4"),
        chosen(scored(), "precision >= 0.999"),
        on_scale("huge")[1],
        result,
    ]
    assert [each.threshold is None for each in honest] == [False, False, True, False, False]
    assert not batches.misjudged(honest, True)
    assert not batches.misjudged(forged, False)
    assert not any(list(overclaims(each)) for each in honest)
    assert all(list(overclaims(each)) for each in forged)


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scored().to_csv("scores.csv", index=False)
    return ["choose", "scores.csv", "--thresholds", "score", "--maximize", "recall", "--require"]


def test_the_command_saves_what_verify_recounts(saved, capsys, unproved):
    assert main([*saved, "precision >= 0.8", "--out", "c.json", "--json"]) == 0
    fields = json.loads(capsys.readouterr().out)
    assert (fields["selected"], fields["threshold"]) == ("score", usual().threshold)
    assert fields["candidates"][0]["verdict"] == "passed"
    assert riskproof.verify("c.json", data="scores.csv").threshold == usual().threshold
    rows = scored()
    rows.loc[rows.score.idxmax(), "score"] = 0
    rows.to_csv("scores.csv", index=False)
    with pytest.raises(CertificateRejected, match="but the data has"):
        riskproof.verify("c.json", data="scores.csv")


def test_if_none_passes_the_nearest_is_named(saved, capsys):
    assert main([*saved, "precision >= 0.99"]) == 4
    report = " ".join(capsys.readouterr().out.split())
    assert "NONE PASSED" in report
    assert "Nearest It is score >= " in report
    with pytest.raises(RiskTooHigh):
        chosen(scored(5), "recall >= 0.9").require()


def test_scores_in_the_wrong_direction_are_nearest_where_most_is_flagged():
    rows = scored().assign(score=lambda rows: -rows.score)
    best = chosen(rows).candidates[0].best
    assert best.true_positives + best.false_positives > 0.9 * len(rows)


def test_with_too_few_positives_for_any_pass_the_nearest_is_still_a_precise_threshold():
    best = chosen(scored(), "precision >= 0.995").candidates[0].best
    assert best.true_positives > 0
    assert best.false_positives == 0


@pytest.mark.parametrize("requirement", ["recall >= 0.9", "specificity >= 0.9"])
def test_the_thresholds_that_pass_on_probabilities_lie_from_0_to_1(requirement):
    [passed] = chosen(scored(), requirement).candidates[0].passed
    assert 0 <= passed.low < passed.high <= 1


def test_the_plot_shades_what_passed():
    [axes], [passed] = usual().plot().axes, usual().candidates[0].passed
    [shade] = axes.patches
    assert (shade.get_x(), shade.get_width()) == pytest.approx(
        (passed.low, passed.high - passed.low)
    )
    assert {"precision", "recall"} <= {line.get_label() for line in axes.lines}


def test_estimators_share_delta_and_give_their_scores():
    generator = np.random.default_rng(0)
    X = generator.normal(size=(1200, 2))
    y = np.where(X[:, 0] + generator.normal(size=1200) / 2 > 0, "spam", "ham")
    models = {"linear": LogisticRegression(), "margin": LinearSVC()}
    for model in models.values():
        model.fit(X[:200], y[:200])
    X, y = X[200:], y[200:]
    result = chosen(models, thresholds=True, X=X, y=y, positive="ham")
    scores = [models["linear"].predict_proba(X)[:, 0], -models["margin"].decision_function(X)]
    assert result.tried == 2
    for candidate, score in zip(result.candidates, scores, strict=True):
        assert candidate.verdict == "passed"
        assert (
            y[score >= candidate.best.threshold] == "ham"
        ).sum() == candidate.best.true_positives


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"require": "precison >= 0.9"}, "did you mean 'precision'"),
        ({"require": "auc >= 0.9"}, "no metric 'auc'"),
        ({"require": "p95(recall) >= 0.9"}, "no metric of a threshold"),
        ({"require": "precision <= 0.9"}, "write >="),
        ({"require": "precision >= 90"}, "below 1"),
        ({"require": "precision >= baseline"}, "names a baseline"),
        ({"require": ["recall >= 0.8", "recall >= 0.9"]}, "two targets"),
        ({"require": []}, "at least one"),
        ({"maximize": None}, "exactly one"),
        ({"maximize": None, "minimize": "recall"}, "higher recall is better"),
        ({"anytime": True}, "no theorem"),
        ({"by": "label"}, "no theorem"),
        ({"cluster": "label"}, "no theorem"),
        ({"scale": {"other": (0, 1)}}, "only for the scores"),
        ({"thresholds": [0.1, 0.2]}, "no need to list"),
        ({"missing": "unknown"}, "no score for 1 example"),
    ],
)
def test_what_no_theorem_covers_is_refused(options, message):
    rows = scored(50)
    rows.loc[3, "score"] = math.nan
    with pytest.raises(InputError, match=message):
        chosen(rows, **options)
