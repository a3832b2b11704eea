"""Reading predictions for a named metric. scikit-learn says what the counts must come to."""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pytest
from loaded import load_losses
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.svm import SVC, LinearSVC

from riskproof import InputError
from riskproof.common.validation import BILLION
from riskproof.inputs.ratios import RATIOS
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal

THRESHOLDED = Reading(thresholded=True)
SCORERS = {
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "specificity": lambda truth, predicted: metrics.recall_score(~truth, ~predicted),
    "f1": metrics.f1_score,
}
CLASSES = [
    ([0, 1], None),
    ([False, True], None),
    ([0.0, 1.0], None),
    ([1, 0], 0),
    ([-1, 1], 1),
    (["ham", "spam"], "spam"),
    (["a", "b", "c", "d"], "d"),
    ([3, 7, 2], 2),
]
"""The last class of each is the positive one."""


def table(classes=(0, 1), rows=203, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.choice(classes, rows)
    guesses = {n: np.where(rng.random(rows) < 0.6, labels, rng.choice(classes, rows)) for n in "ab"}
    return pd.DataFrame({"id": np.arange(rows), "label": labels, **guesses})


def melted(wide, name="prediction"):
    kept = [column for column in wide if column not in ("a", "b")]
    return wide.melt(kept, var_name="model", value_name=name).sample(frac=1, random_state=0)


def observed(losses, metric, name):
    hits = losses.hits.errors[name] * (2 if metric == "f1" else 1)
    return float(hits / (hits + losses.errors[name]))


def refusal(data, **options):
    with pytest.raises(Refusal) as caught:
        load_losses(data, **options)
    return caught.value


@pytest.mark.parametrize("seed", range(len(CLASSES)))
def test_the_ratios_are_scikit_learns_in_every_form(seed, tmp_path, monkeypatch):
    monkeypatch.setattr("riskproof.inputs.formats.memory.BATCH_ROWS", 150)
    classes, positive = CLASSES[seed]
    wide = table(classes, seed=seed)
    wide.to_csv(tmp_path / "wide.csv", index=False)
    forms = [wide, melted(wide), tmp_path / "wide.csv", pl.from_pandas(wide).lazy()]
    for metric, scorer in SCORERS.items():
        expected = scorer(wide["label"] == classes[-1], wide["b"] == classes[-1])
        for data in forms:
            losses, reading = load_losses(data, metric=metric, positive=positive)
            assert observed(losses, metric, "b") == pytest.approx(expected, abs=1e-12)
            assert not losses.fractional
            reading.check()
        assert load_losses(data, reading)[0].hits.errors == losses.hits.errors


def test_groups_and_clusters_have_their_own_misses_and_hits():
    wide = table(rows=200).assign(site=np.arange(200) // 50 + 10)
    for data in (wide, melted(wide)):
        layers = load_losses(data, metric="precision", by="site")[0].strata
        for site, rows in wide.groupby("site"):
            expected = metrics.precision_score(rows["label"], rows["a"])
            assert observed(layers[str(site)], "precision", "a") == pytest.approx(expected)
        means = load_losses(data, metric="f1", cluster="site")[0].cluster_means
        assert means.examples == 4
        expected = metrics.f1_score(wide["label"], wide["a"])  # the clusters are equally large
        assert observed(means, "f1", "a") == pytest.approx(expected)


@pytest.mark.parametrize("metric", RATIOS)
def test_an_unknown_prediction_spans_both_classes(metric):
    wide = table().astype({"a": float})
    holed = wide.assign(a=wide["a"].mask(wide["id"] < 9))
    ends = [holed.assign(a=holed["a"].fillna(guess)) for guess in (wide.label, 1 - wide.label)]
    best, worst = (load_losses(each, metric=metric)[0] for each in ends)
    assert refusal(holed, metric=metric).check is Check.MISSING_RESULTS
    assert refusal(holed, metric=metric, anytime=True).check is Check.MISSING_RESULTS
    for data in (holed, melted(holed), melted(holed).dropna()):
        unknown = load_losses(data, metric=metric, missing="unknown")[0]
        assert unknown.errors_at_least["a"] == best.errors["a"] < worst.errors["a"]
        assert unknown.errors["a"] == worst.errors["a"]
        assert unknown.hits.errors_at_least["a"] == worst.hits.errors["a"]
        assert unknown.hits.errors["a"] == best.hits.errors["a"]
        wrong = load_losses(data, metric=metric, missing="error")[0]
        assert (wrong.errors, wrong.hits.errors) == (worst.errors, worst.hits.errors)


@pytest.mark.parametrize("holes", [0, 9])
def test_the_joint_counts_are_those_of_the_rows(holes):
    wide = table().astype({"a": float})
    wide.loc[: holes - 1, "a"] = np.nan

    def cells(label, guess):
        guesses = [0, 1] if np.isnan(guess) else [guess]
        outcomes = [[g != label for g in guesses], [g == label == 1 for g in guesses]]
        return [end(each) * BILLION for each, end in product(outcomes, (min, max))]

    expected = Counter((*cells(r.label, r.b), *cells(r.label, r.a)) for r in wide.itertuples())
    ends, counts = load_losses(wide, metric="f1", missing="unknown")[0].joint(["b", "a"])
    assert ends.shape[1:] == (2, 2, 2)
    found = [(tuple(column.ravel()), count) for column, count in zip(ends, counts, strict=True)]
    assert found == sorted(expected.items())


def test_repeats_of_an_example_count_once_together():
    wide = table()
    twice = pd.concat([wide, wide.assign(a=wide["b"])], ignore_index=True)
    once = load_losses(wide, metric="recall")[0]
    assert refusal(twice, metric="recall").check is Check.REPEATED_EXAMPLES
    averaged = load_losses(twice, metric="recall", repeats="average")[0]
    assert 2 * averaged.hits.errors["a"] == once.hits.errors["a"] + once.hits.errors["b"]
    relabelled = pd.concat([wide, wide.assign(label=1 - wide["label"])], ignore_index=True)
    options = {"metric": "recall", "repeats": "average", "id": "id"}
    assert refusal(relabelled, **options).check is Check.UNLIKE_REPEATS


@pytest.mark.parametrize("classes", [["ham", "spam"], [-1, 1], [1, 2], [0, 1, 2]])
def test_the_positive_class_is_asked_for_and_never_inferred(classes):
    for options in ({}, {"positive": "eggs"}):
        refused = refusal(table(classes), metric="f1", **options)
        assert refused.check is Check.WHICH_POSITIVE
        assert [a.keywords for a in refused.advice] == [{"positive": str(c)} for c in classes]


def test_what_is_no_class_is_not_taken_for_a_negative():
    words = table(["ham", "spam"])
    for odd in ("Spam", "unsure"):
        data = words.assign(a=words["a"].mask(words["id"] == 3, odd))
        assert refusal(data, metric="f1", positive="spam").check is Check.NO_CLASS
        assert load_losses(data, metric="f1", positive="spam", match="text")[0].hits
    many = table(["x", "y", "z"])
    assert refusal(many.replace({"a": {"z": "Z"}}), metric="f1", positive="z").check is (
        Check.NO_CLASS
    )
    unseen = load_losses(many.replace({"a": {"x": "w"}}), metric="f1", positive="z")[0]
    assert "against all the others. The labels are 'x', 'y', 'z'." in " ".join(unseen.notes)
    chances = table().assign(a=np.linspace(0, 1, 203).round(1))
    refused = refusal(chances, metric="precision")
    assert [a.keywords for a in refused.advice[:2]] == [{"metric": "auc"}, {"metric": "brier"}]


def test_a_candidate_that_is_always_positive_is_no_copy_of_the_label():
    losses = load_losses(table(rows=400).assign(a=1), metric="recall")[0]
    assert losses.errors["a"] == 0


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (table(), {"scores": True}, "leave out scores"),
        (table(), {"by": "label"}, "takes the classes apart"),
        (table(), {"examples": 500, "missing": "error"}, "the label of each"),
        (table(), {"metric": None, "positive": 1}, "for a metric of one class"),
        (table().drop(columns="label"), {}, "no column is named like a label"),
        (melted(table(), "correct"), {}, "no column named like predicted classes"),
        (melted(table(), "score"), {}, "apply a threshold"),
        ({"model": ["x", "y"], "f1": [0.8, 0.9]}, {"examples": 500}, "leaderboard"),
        (table(), {"metric": "brier", "positive": 0}, "seems to hold predicted classes"),
        (table().assign(a=1.5), {"metric": "brier"}, "no probability"),
        (table().assign(a="high"), {"metric": "auc"}, "finite number"),
    ],
)
def test_what_cannot_be_read_for_a_metric_is_refused(data, options, words):
    with pytest.raises(InputError, match=words):
        load_losses(data, **{"metric": "f1", **options})


def chances(rows=203):
    rng = np.random.default_rng(1)
    return table(rows=rows).assign(a=rng.random(rows), b=rng.random(rows).round(2))


def test_the_brier_score_is_scikit_learns_and_is_rounded_outward(tmp_path):
    wide = chances()
    wide.to_csv(tmp_path / "wide.csv", index=False)
    one = wide[["label", "a"]].rename(columns={"a": "y_score"}).assign(y_pred=1)
    expected = metrics.brier_score_loss(wide["label"], wide["a"]) * len(wide)
    for data in (wide, melted(wide, "probability"), tmp_path / "wide.csv", one):
        losses = load_losses(data, metric="brier")[0]
        name = "y_score" if data is one else "a"
        assert expected - 1e-6 < losses.errors_at_least[name] < expected
        assert expected < losses.errors[name] < expected + 1e-6
    assert "b" not in load_losses(wide, metric="brier")[0].errors_at_least  # short decimals


def test_scores_are_kept_exactly_and_by_example(tmp_path):
    wide = chances().assign(a=lambda t: 1e3 * t["a"] - 500, site=lambda t: t["id"] % 3)
    wide.to_csv(tmp_path / "wide.csv", index=False)
    wide.to_csv(tmp_path / "commas.csv", index=False, sep=";", decimal=",")
    for data in (wide, melted(wide, "logit"), tmp_path / "wide.csv", tmp_path / "commas.csv"):
        reals = load_losses(data, THRESHOLDED, by="site")[0].reals
        rows = wide.iloc[list(map(int, reals.ids.to_pylist()))]
        assert reals.values["a"].tolist() == rows["a"].tolist()
        assert reals.positive.tolist() == (rows["label"] == 1).tolist()
        assert [int(reals.group_names[g]) for g in reals.groups] == rows["site"].tolist()


def test_estimators_score_the_positive_class():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 2))
    y = np.where(X[:, 0] + rng.normal(size=120) > 0, "yes", "no")
    models = {"linear": LogisticRegression().fit(X, y), "svm": LinearSVC().fit(X, y)}
    for column, positive in enumerate(["no", "yes"]):
        reals = load_losses(models, THRESHOLDED, X=X, label=y, positive=positive)[0].reals
        assert (reals.values["linear"] == models["linear"].predict_proba(X)[:, column]).all()
        assert metrics.roc_auc_score(reals.positive, reals.values["svm"]) > 0.7
    assert refusal(models, X=X, label=y, metric="auc").check is Check.WHICH_POSITIVE
    with pytest.raises(InputError, match="'svm' has no predict_proba"):
        load_losses(models, X=X, label=y, metric="brier", positive="yes")
    with pytest.raises(InputError, match="has no predict_proba or decision_function"):
        load_losses(LinearRegression().fit(X, X[:, 0]), THRESHOLDED, X=X, label=y)
    three = np.arange(120) % 3
    pairwise = SVC(decision_function_shape="ovo").fit(X, three)
    with pytest.raises(InputError, match="a column for each class"):
        load_losses(pairwise, THRESHOLDED, X=X, label=three, positive=2)


def test_every_file_is_checked_for_classes_whatever_it_calls_them(tmp_path):
    wide = table()
    wide[["id", "label"]].assign(pred=wide["a"]).to_csv(tmp_path / "a.csv", index=False)
    wide[["id", "label"]].assign(y_pred=2 * wide["b"]).to_csv(tmp_path / "b.csv", index=False)
    assert refusal(tmp_path, metric="f1").check is Check.NO_CLASS


def test_a_confidence_is_not_taken_for_the_probability_of_the_positive_class():
    data = chances().drop(columns="b").rename(columns={"a": "confidence_score"})
    assert refusal(data, metric="brier").check is Check.WHICH_RESULT


@pytest.mark.parametrize("positive", [0, 1])
def test_of_a_probability_for_each_class_the_positive_ones_is_read(positive):
    wide = chances()
    data = {"label": wide["label"], "proba_0": 1 - wide["a"], "proba_1": wide["a"]}
    assert list(load_losses(data, metric="brier", positive=positive)[0].errors) == [
        f"proba_{positive}"
    ]
