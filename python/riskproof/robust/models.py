"""Telling the models that are known to be linear from those that can only be asked."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.messages.text import counted, quoted
from riskproof.robust import inputs
from riskproof.robust.classifiers import Linear, is_model
from riskproof.robust.inputs import Floats
from riskproof.robust.linear import ArgMax

# Having `coef_` is not enough: SVC's holds one-against-one votes, and a regressor's has no classes.
SKLEARN_LINEAR = {
    "LinearDiscriminantAnalysis",
    "LinearSVC",
    "LogisticRegression",
    "LogisticRegressionCV",
    "PassiveAggressiveClassifier",
    "Perceptron",
    "RidgeClassifier",
    "RidgeClassifierCV",
    "SGDClassifier",
}


@dataclass(frozen=True)
class BlackBox:
    """A model of which only its answers are known."""

    predict: Callable[[Floats], Any]


def named(models: Any) -> dict[str, Any]:
    """One model or several, by name. Those that have none are numbered from 0."""
    if is_model(models) or not isinstance(models, Iterable):  # a pipeline is iterable too
        models = [models]
    pairs = list(models.items() if isinstance(models, Mapping) else enumerate(models))
    validation.candidates(len(pairs))
    [(name, uses)] = Counter(str(name) for name, _ in pairs).most_common(1)
    if uses > 1:
        raise InputError(f"two models are named {quoted(name)}")
    return {str(name): model for name, model in pairs}


def read(name: str, model: Any, data: Any, shape: tuple[int, ...]) -> ArgMax | BlackBox:
    """A model for `data`, whose examples have this shape."""
    title = f"model {quoted(name)}"
    if not is_model(model):
        raise InputError(
            f"{title} must be a function, have a predict method, or be a "
            f"riskproof.Linear(weights, bias); it is of type {type(model).__name__}"
        )
    if isinstance(model, Linear):
        return _arg_max(title, model, math.prod(shape), tie_is_positive=True)
    columns = _shared_columns(title, model, data)
    if _is_sklearn_linear(model):
        if not hasattr(model, "coef_"):
            raise InputError(f"{title} is not fitted")
        weights = model.coef_.toarray() if hasattr(model.coef_, "toarray") else model.coef_
        linear = Linear(weights, model.intercept_, model.classes_)
        return _arg_max(title, linear, math.prod(shape), tie_is_positive=False)
    predict = getattr(model, "predict", model)
    if columns is None:
        return BlackBox(predict)
    return BlackBox(lambda signs: predict(type(data)(dict(zip(columns, signs.T, strict=True)))))


def _shared_columns(title: str, model: Any, data: Any) -> list[str] | None:
    """The column names, if both the model and the data have them."""
    if not (hasattr(model, "feature_names_in_") and hasattr(data, "columns")):
        return None
    if list(model.feature_names_in_) != list(data.columns):
        raise InputError(f"{title} was fitted on other columns than X has, or in another order")
    return list(data.columns)


def _is_sklearn_linear(model: Any) -> bool:
    """Whether it is one of the known classes, and still predicts by that class's own methods."""
    if getattr(getattr(model, "_label_binarizer", None), "y_type_", "").startswith("multilabel"):
        return False  # a ridge classifier that answers with a set of classes
    for base in type(model).__mro__:
        if not (base.__module__.startswith("sklearn.") and base.__name__ in SKLEARN_LINEAR):
            continue
        methods = ("predict", "decision_function")
        if all(getattr(model, name) == getattr(base, name).__get__(model) for name in methods):
            return True
    return False


def _arg_max(title: str, model: Linear, features: int, *, tie_is_positive: bool) -> ArgMax:
    """A linear model as the arg max of its scores, once its shapes have been checked."""
    weights = np.atleast_2d(inputs.finite(f"the weight array of {title}", model.weights))
    if weights.shape[1:] != (features,) or not len(weights):
        raise InputError(
            f"{title} has weights of shape {np.shape(model.weights)}, but X has "
            f"{counted(features, 'feature')}; it needs one row of that length for each class"
        )
    bias = inputs.finite(f"the bias of {title}", model.bias).ravel()
    if len(bias) not in (1, len(weights)):
        raise InputError(f"the bias of {title} must be one number, or one for each row of weights")
    weights, bias = weights.astype(np.float64), np.full(len(weights), bias, np.float64)
    binary = len(weights) == 1
    classes: list[Hashable] = [-1, 1] if binary else list(range(len(weights)))
    if model.classes is not None:
        classes = inputs.labels(f"the classes of {title}", model.classes, len(classes))
    if len(set(classes)) < len(classes):
        raise InputError(f"the classes of {title} must be distinct")
    if binary:  # the negative class scores 0, and whichever wins a tie goes first
        weights = np.vstack([np.zeros(features), weights])
        bias = np.append(0.0, bias)
        if tie_is_positive:
            weights = weights[::-1]
            bias = bias[::-1]
            classes = classes[::-1]
    return ArgMax(weights, bias, {label: row for row, label in enumerate(classes)})
