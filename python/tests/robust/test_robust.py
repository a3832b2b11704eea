"""`threshold` and `certify_robust`, as a user meets them."""

import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import (
    LinearRegression,
    LogisticRegression,
    Perceptron,
    RidgeClassifier,
    SGDClassifier,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

import riskproof
from riskproof import InputError, Linear, certify_robust, threshold
from riskproof.cli import main

RANDOM = np.random.default_rng(0)
Y = RANDOM.integers(0, 3, 300)
X = RANDOM.normal(size=(3, 6))[Y] * 2 + RANDOM.normal(size=(300, 6))
SIGNS = threshold(X)
LOGISTIC = LogisticRegression().fit(SIGNS, Y)
TREE = DecisionTreeClassifier(random_state=0).fit(SIGNS, Y)


def mistakes(model, shown=SIGNS, labels=Y):
    return (model.predict(shown) != labels).sum()


def test_zeros_are_positive_and_nothing_else_is_rounded():
    values = [[-np.inf, -5e-324, -0.0], [0.0, 5e-324, np.inf]]
    assert threshold(values).tolist() == [[-1, -1, 1], [1, 1, 1]]
    assert threshold(np.uint8([127, 128]), 127.5).tolist() == [-1, 1]
    assert threshold(np.float32([0.7]), 0.7) == -1  # the float32 is the smaller
    assert [threshold(0.3, cut) for cut in (0.3, "0.3")] == [1, -1]
    assert threshold(np.float32([1])).dtype == np.float32


def test_sums_of_signs_do_not_wrap():
    signs = threshold(np.ones(300, np.int8))
    assert signs @ signs == 300


@pytest.mark.parametrize(
    "x", [[np.nan], [None], np.ma.array([1.0], mask=True), ["1"], [1j], [[1], []], [2**53 + 1]]
)
def test_threshold_refuses_what_is_not_a_real_number(x):
    with pytest.raises(InputError):
        threshold(x)


@pytest.mark.parametrize("radius", [0, 0.5, np.nextafter(1, 0)])
def test_on_signs_robust_risk_is_plain_risk(radius):
    models = {"tree": TREE, "linear": LOGISTIC, "function": lambda s: s[:, 0] + 1}
    predictions = {name: getattr(m, "predict", m)(SIGNS) for name, m in models.items()}
    plain = riskproof.certify(predictions, label=Y)
    robust = certify_robust(models, SIGNS, Y, radius=radius, threshold=0)
    for claim in ("candidates", "selected", "contenders", "excess_risk"):
        assert getattr(robust, claim) == getattr(plain, claim)
    assert robust.robust.upper_only == ()


def test_at_radius_one_a_plus_stays_and_a_minus_does_not():
    for model in (Linear([1]), lambda signs: signs[:, 0]):
        assert (
            certify_robust(model, [[1], [1], [-1]], [1, 1, -1], radius=1, threshold=0).winner.errors
            == 1
        )


@pytest.mark.parametrize("labels", [Y, Y == 0, np.array(["cat", "dog", "eel"])[Y]])
@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        LinearSVC(fit_intercept=False, random_state=0),
        RidgeClassifier(),
        Perceptron(),
        LinearDiscriminantAnalysis(),
        type("Renamed", (LogisticRegression,), {})(),
    ],
)
@pytest.mark.parametrize("cut", [0, None])
def test_scikit_learns_linear_models_are_exact(model, labels, cut):
    shown = X if cut is None else SIGNS
    result = certify_robust(model.fit(shown, labels), X, labels, radius=0, threshold=cut)
    assert result.winner.errors == mistakes(model, shown, labels)
    assert result.robust.upper_only == ()


def test_sparse_weights_are_read():
    model = SGDClassifier(random_state=0).fit(SIGNS, Y)
    dense = certify_robust(model, X, Y, radius=0.25, threshold=0)
    assert certify_robust(model.sparsify(), X, Y, radius=0.25, threshold=0) == dense


def test_each_kind_of_model_keeps_its_rule_for_ties():
    fitted = LogisticRegression().fit([[-1], [1]], [-1, 1])
    fitted.coef_[:], fitted.intercept_[:] = 0, 0
    models = [fitted, Linear([0]), Linear([[0], [0]], classes=[-1, 1])]
    result = certify_robust(models, [[1.0]] * 3, [1, 1, -1], radius=2, threshold=0)
    assert [c.errors for c in result.candidates] == [2, 1, 2]


class Contrary(LogisticRegression):
    def predict(self, X):
        return 2 - super().predict(X)


class Shifted(LogisticRegression):
    def decision_function(self, X):
        return super().decision_function(X) + np.array([9, 0, 0])


def patched():
    model = LogisticRegression()
    model.predict = LOGISTIC.predict
    return model


@pytest.mark.parametrize(
    "model",
    [
        SVC(kernel="linear"),
        Contrary(),
        Shifted(),
        patched(),
        make_pipeline(StandardScaler(), LogisticRegression()),
    ],
)
def test_models_that_only_look_linear_are_asked(model):
    model.fit(SIGNS, Y)
    assert certify_robust(model, SIGNS, Y, radius=0.5, threshold=0).winner.errors == mistakes(model)
    assert certify_robust(model, X, Y, radius=0.01, threshold=0).robust.upper_only == ("0",)
    with pytest.raises(InputError, match="must be linear"):
        certify_robust(model, X, Y, radius=0.01, threshold=None)


def test_a_model_cannot_spoil_the_next_ones_input():
    def scribbler(signs):
        signs[:] = 0
        return signs[:, 0]

    assert certify_robust(
        [scribbler, TREE], SIGNS, Y, radius=0.5, threshold=0
    ).winner.errors == mistakes(TREE)


def test_named_columns_are_passed_on_and_checked():
    frame = pd.DataFrame(SIGNS, columns=list("abcdef"))
    by_name = make_pipeline(make_column_transformer(("passthrough", ["e", "b"])), SVC())
    result = certify_robust(by_name.fit(frame, Y), frame, pd.Series(Y), radius=0.5, threshold=0)
    assert result.winner.errors == mistakes(by_name, frame)
    with pytest.raises(InputError, match="another order"):
        certify_robust(
            LogisticRegression().fit(frame, Y), frame.iloc[:, ::-1], Y, radius=0.5, threshold=0
        )


def test_a_label_that_a_model_lacks_is_an_error_and_is_noted():
    result = certify_robust(Linear([1]), [[1], [-1]], [1, 0], radius=0.5, threshold=0)
    assert result.winner.errors == 1 and "classes count as its errors: '0'" in result.notes[0]


@pytest.fixture(scope="module")
def mixed():
    models = {"tree": TREE, "linear": LOGISTIC, "poor": Linear(-LOGISTIC.coef_)}
    return certify_robust(models, X, Y, radius=0.25, threshold=0, method="hoeffding", verify=True)


def test_upper_bounds_on_errors_give_only_upper_bounds(mixed):
    tree, _, poor = mixed.candidates
    assert mixed.verified and mixed.counted and mixed.selected == "linear"
    assert tree.errors > 100 and tree.lower == 0 and poor.lower > Decimal("0.8")
    assert mixed.contenders == ("tree", "linear", "poor")
    alone = certify_robust([TREE, TREE], X, Y, radius=0.25, threshold=0)
    assert alone.excess_risk == alone.winner.upper


def test_a_saved_certificate_verifies_and_still_says_what_it_is_about(mixed, tmp_path, capsys):
    mixed.save(path := tmp_path / "cert.json")
    robust = json.loads(path.read_text())["robust"]
    assert robust == {"radius": "0.25", "threshold": "0", "upper_only": ["tree"]}
    assert main(["verify", str(path)]) == 0
    report = " ".join(capsys.readouterr().out.split())
    assert "robust risk" in report and "'tree' are only upper bounds" in report
    assert "Python computes the per-row losses, and Lean checks the step from counts" in report


@pytest.mark.parametrize(
    "edit",
    [
        lambda fields: fields["candidates"][0].update(lower="0.01"),
        lambda fields: fields["contenders"].remove("poor"),
        lambda fields: fields.update(excess_risk="0"),
        lambda fields: fields["robust"].update(upper_only=["nobody"]),
        lambda fields: fields["robust"].update(radius="-1"),
    ],
)
def test_a_certificate_cannot_take_back_what_it_gave_up(mixed, tmp_path, edit):
    edit(fields := json.loads(mixed.to_json()))
    (tmp_path / "cert.json").write_text(json.dumps(fields))
    with pytest.raises(InputError, match=r"upper_only|radius"):
        riskproof.verify(tmp_path / "cert.json")


def test_the_statistical_choices_are_passed_on():
    result = certify_robust(
        [TREE, LOGISTIC], SIGNS, Y, radius=0, threshold=0, delta=0.01, eta=1, tried=7
    )
    assert (result.delta, result.eta, result.tried, result.selected) == (Decimal("0.01"), 1, 7, "0")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"radius": -0.1}, "radius must be"),
        ({"radius": np.nan}, "radius must be"),
        ({"radius": [0.1, 0.2]}, "one number"),
        ({"threshold": False}, "threshold must be"),
        ({"X": X * np.nan}, "NaN"),
        ({"X": X * np.inf}, "infinite"),
        ({"X": X[0]}, "one row of features"),
        ({"X": X[:0], "y": []}, "one row of features"),
        ({"X": X[:, :5]}, "5 features"),
        ({"X": sparse.csr_array(X)}, "dense"),
        ({"y": Y[1:]}, "300 labels"),
        ({"y": [None, *Y[1:]]}, "none missing"),
        ({"y": Y * np.nan}, "none missing"),
        ({"y": Y.astype(str)}, "same labels"),
        ({"models": []}, "number of candidates"),
        ({"models": {1: TREE, "1": TREE}}, "two models"),
        ({"models": (LOGISTIC.coef_, LOGISTIC.intercept_)}, "riskproof.Linear"),
        ({"models": LogisticRegression()}, "not fitted"),
        ({"models": LinearRegression().fit(SIGNS, Y)}, "must be a classifier"),
        ({"models": RidgeClassifier().fit(SIGNS, np.eye(3)[Y])}, "flat array"),
        ({"models": LOGISTIC.predict_proba}, "flat array"),
        ({"models": Linear(LOGISTIC.coef_ * np.nan)}, "NaN"),
        ({"models": Linear(LOGISTIC.coef_, [0, 0])}, "bias"),
        ({"models": Linear(LOGISTIC.coef_, classes=[0, 1, 1])}, "distinct"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        certify_robust(
            **{"models": LOGISTIC, "X": X, "y": Y, "radius": 0.1, "threshold": 0} | change
        )


def test_a_model_may_be_named_like_a_column():
    result = certify_robust({"id": TREE, "label": TREE}, X, Y, radius=0.25, threshold=0)
    assert [candidate.name for candidate in result.candidates] == ["id", "label"]


def test_the_threshold_must_be_given():
    with pytest.raises(InputError, match=r"threshold=None for .* the default was threshold=0"):
        certify_robust(LOGISTIC, X, Y, radius=0.1)


@pytest.mark.parametrize(
    ("cut", "inputs", "errors"),
    [(0, "with its inputs thresholded at 0", 0), (None, "on its inputs as they are", 100)],
)
def test_the_verdict_says_which_classifier_it_is_about(cut, inputs, errors):
    x = [[1, -5]] * 100  # the score is 1 on signs, and -3 on the inputs
    result = certify_robust(Linear([2, 1]), x, [1] * 100, radius=0.5, threshold=cut)
    verdict = " ".join(str(result).partition("\n\n")[0].split())
    assert f"robust risk at radius 0.5, {inputs}, is at most" in verdict
    assert result.winner.errors == errors
