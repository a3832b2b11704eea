"""The rows of X and y are matched by position only if their indexes allow it."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import riskproof
from riskproof import InputError, Linear

X = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), index=range(500, 700))
Y = np.sign(X[0]).astype(int)


class Sign:
    def __init__(self, column):
        self.column = column

    def predict(self, X):
        return np.sign(np.asarray(X)[:, self.column]).astype(int)


MODELS = {"right": Sign(0), "blind": Sign(1)}
LINEAR = {"right": Linear([1, 0]), "blind": Linear([0, 1])}
ROBUST = partial(riskproof.certify_robust, LINEAR, radius=0, threshold=None)
VERBS = {
    "certify": partial(riskproof.certify, MODELS),
    "compare": partial(riskproof.compare, MODELS, baseline="blind"),
    "rank": partial(riskproof.rank, MODELS),
    "plan": lambda **data: riskproof.plan(pilot=MODELS, gap=0.01, **data),
    "certify_robust": ROBUST,
    "verify": lambda **data: riskproof.verify(
        riskproof.certify(MODELS, X=X, y=Y), data=MODELS, **data
    ),
    "verify, robust": lambda **data: riskproof.verify(ROBUST(X=X, y=Y), data=LINEAR, **data),
}


@pytest.mark.parametrize("verb", VERBS)
def test_different_indexes_are_refused(verb):
    with pytest.raises(InputError, match="'y' and 'X' have different indexes; align them"):
        VERBS[verb](X=X, y=Y.sample(frac=1, random_state=0))


@pytest.mark.parametrize("verb", ["certify", "certify_robust"])
@pytest.mark.parametrize("y", [Y, Y.to_numpy(), Y.reset_index(drop=True)])
def test_an_index_that_agrees_or_only_counts_is_matched_by_position(verb, y):
    assert VERBS[verb](X=X, y=y).winner.errors == 0


def test_groups_are_matched_with_X_too():
    with pytest.raises(InputError, match="and 'X' have different indexes"):
        riskproof.certify(MODELS, X=X, y=Y.to_numpy(), by=Y[::-1])


def test_a_masked_prediction_is_not_uncovered():
    class Masking(Sign):
        def predict(self, X):
            return np.ma.array(super().predict(X), mask=np.arange(len(X)) < 10)

    assert riskproof.certify(Masking(0), X=X, y=Y, missing="error").winner.errors == 10
