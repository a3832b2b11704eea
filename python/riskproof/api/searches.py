"""From a fitted search of scikit-learn to candidates: its best settings, each fitted anew."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.inputs.names import numbered
from riskproof.messages.text import counted


def refit(search: Any, best: int, X: Any, y: Any, **fit_params: Any) -> dict[str, Any]:
    """Fit the best settings of a search on its training data, as candidates for held-out data.

    Cross-validation scores other fits than the one that you would use, on folds that are not
    independent, so no bound follows from it. It does make a short list without a look at the
    held-out examples, so that only the settings on that list count as tried.

    Args:
        search: A fitted `GridSearchCV`, `RandomizedSearchCV`, halving search or the like. It is
            left as it is.
        best: How many of its settings to fit, from the best down.
        X: The inputs that the search was fitted on. None of them may be held out.
        y: Their labels.
        **fit_params: Passed to each `fit`, such as `sample_weight`.

    Returns:
        The fitted estimators, best first, under the names of their parameters. A guarantee is
        about these very fits, so keep the one that is selected.

    Raises:
        InputError: The search is not fitted, has too few settings, or ranks them in several ways.

    >>> from sklearn.datasets import make_classification
    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.model_selection import GridSearchCV, train_test_split
    >>> from riskproof import certify
    >>> data = make_classification(600, random_state=0)
    >>> X_train, X_test, y_train, y_test = train_test_split(*data, random_state=0)
    >>> search = GridSearchCV(LogisticRegression(), {"C": [1e-9, 0.1, 1]}).fit(X_train, y_train)
    >>> models = refit(search, 2, X_train, y_train)
    >>> sorted(models)
    ['C=0.1', 'C=1']
    >>> winner = models[certify(models, X=X_test, y=y_test).selected]
    """
    if not hasattr(search, "cv_results_"):
        raise InputError("refit needs a search that has been fitted, such as a GridSearchCV")
    from sklearn.base import clone

    ranked = _ranked_settings(search)
    if validation.whole("best", best, 1, validation.MAX_CANDIDATES) > len(ranked):
        raise InputError(f"best is {best}, but the search scored {counted(len(ranked), 'setting')}")
    models = {}
    for name, settings in zip(numbered(map(_name, ranked[:best])), ranked, strict=False):
        # A setting may itself be an estimator, which belongs to the search.
        model = clone(search.estimator).set_params(**clone(settings, safe=False))
        model.fit(X, y, **fit_params)
        models[name] = model
    return models


def _ranked_settings(search: Any) -> list[dict[str, Any]]:
    """The different settings that could be scored, best first."""
    results = search.cv_results_
    scorer = _scorer(search)
    settings = results["params"]
    scores = results[f"mean_test_{scorer}"]
    # A halving search scores a setting again in each round that it reaches, on more resources.
    rounds: Sequence[int] = results.get("iter", [0] * len(settings))
    resource = getattr(search, "resource", None)
    scored = [k for k, score in enumerate(scores) if not math.isnan(score)]
    distinct: dict[object, dict[str, Any]] = {}
    for k in sorted(scored, key=lambda k: (-rounds[k], -scores[k])):
        chosen = sorted(name for name in settings[k] if name != resource)
        key = tuple((name, _identity(settings[k][name])) for name in chosen)
        distinct.setdefault(key, settings[k])
    return list(distinct.values())


def _scorer(search: Any) -> str:
    """The name of the score by which the search chooses."""
    if "mean_test_score" in search.cv_results_:
        return "score"
    if isinstance(search.refit, str):
        return search.refit
    raise InputError("the search has several scores; name the one that ranks, as its refit=NAME")


def _identity(value: Any) -> object:
    """What equal settings share. An estimator or an array is cut short when it is printed."""
    return repr(value) if isinstance(value, str | int | float | tuple | None) else id(value)


def _name(settings: Mapping[str, Any]) -> str:
    """The name of some settings, such as "C=0.1, kernel=rbf"."""
    words = (f"{name}={_text(settings[name])}" for name in sorted(settings))
    return ", ".join(words) or "default"


def _text(value: Any) -> str:
    """One setting's value, as short text on one line."""
    if isinstance(value, float):
        return f"{value:.4g}"
    return " ".join(str(getattr(value, "__name__", value)).split())
