"""The searches of scikit-learn: their best settings as candidates, and their scores refused."""

import pickle

import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.model_selection import GridSearchCV, HalvingGridSearchCV, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

import riskproof
from riskproof import InputError

X, y = make_classification(300, random_state=0)
TRAIN, HELD_OUT = (X[:200], y[:200]), {"X": X[200:], "y": y[200:]}
TREE, DEPTHS = DecisionTreeClassifier(random_state=0), {"max_depth": [1, 2, 3, 9]}


@pytest.fixture(scope="module")
def search():
    return GridSearchCV(TREE, DEPTHS, cv=2).fit(*TRAIN)


def test_the_best_settings_become_candidates_under_their_parameters(search):
    models = riskproof.refit(search, 3, *TRAIN)
    ranked = pd.DataFrame(search.cv_results_).sort_values("rank_test_score", kind="stable")
    assert list(models) == [f"max_depth={depth}" for depth in ranked["param_max_depth"][:3]]
    assert (next(iter(models.values())).predict(X) == search.predict(X)).all()
    assert riskproof.certify(models, **HELD_OUT).tried == 3


def test_the_search_and_the_estimators_among_its_settings_are_left_as_they_are():
    grid = {"model": [GaussianNB(), TREE]}
    search = GridSearchCV(Pipeline([("model", TREE)]), grid, cv=2, refit=False).fit(*TRAIN)
    before = pickle.dumps(search)
    assert "model=GaussianNB()" in riskproof.refit(search, 2, *TRAIN)
    assert pickle.dumps(search) == before


def test_a_halving_search_gives_each_setting_once_and_its_winner_first():
    search = HalvingGridSearchCV(TREE, DEPTHS, cv=2, factor=2, random_state=0).fit(*TRAIN)
    models = riskproof.refit(search, 4, *TRAIN)
    assert sorted(models) == [f"max_depth={depth}" for depth in DEPTHS["max_depth"]]
    assert next(iter(models.values())).max_depth == search.best_params_["max_depth"]


def test_a_search_that_cannot_give_so_many_ranked_settings_is_refused(search):
    several = GridSearchCV(TREE, DEPTHS, cv=2, scoring=["f1", "recall"], refit=False).fit(*TRAIN)
    for given, words in [(search, "scored 4"), (TREE, "has been fitted"), (several, "refit=NAME")]:
        with pytest.raises(InputError, match=words):
            riskproof.refit(given, 5, *TRAIN)


def test_the_scores_of_folds_are_refused_with_the_reason(search, tmp_path):
    pd.DataFrame(search.cv_results_).to_csv(tmp_path / "cv.csv")
    folds = cross_validate(TREE, *TRAIN, cv=2)
    for data in (search.cv_results_, pd.DataFrame(search.cv_results_), tmp_path / "cv.csv", folds):
        for options in ({}, {"scores": True, "examples": 200}):
            with pytest.raises(InputError, match="folds share training rows"):
                riskproof.certify(data, **options)
