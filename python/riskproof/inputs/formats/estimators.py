"""Fitted classifiers, in the manner of scikit-learn: their predictions on held-out data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.errors import InputError
from riskproof.inputs.cells import spelling
from riskproof.inputs.formats import memory
from riskproof.inputs.formats.indexes import check_order
from riskproof.inputs.names import Hint, numbered, plain
from riskproof.inputs.positive import other_positive, require_usual_positive
from riskproof.inputs.reading import LABEL, Reading
from riskproof.inputs.schema import USUAL_POSITIVE
from riskproof.inputs.table import Table
from riskproof.messages.text import counted, quoted


def named_estimators(data: Any, names: Sequence[str] | None) -> dict[str, Any] | None:
    """One estimator, or a list or mapping of them. None if the data is anything else."""
    if isinstance(data, Mapping):
        keys = list(map(str, data))
        models = list(data.values())
    else:
        models = list(data) if isinstance(data, list | tuple) else [data]
        keys = [type(model).__name__ for model in models]
    if not (models and all(callable(getattr(model, "predict", None)) for model in models)):
        return None
    if names is not None and len(names) != len(models):
        raise InputError(f"{counted(len(names), 'name')} for {counted(len(models), 'estimator')}")
    return dict(zip(numbered(keys if names is None else names), models, strict=True))


def read(
    estimators: Mapping[str, Any], features: Any, beside: Mapping[str, Any], reading: Reading
) -> list[Table]:
    """An estimator's own errors, such as not being fitted, are left for the caller to see."""
    if features is None or LABEL not in beside:
        raise InputError("estimators need held-out data: pass X and y")
    given = [("y" if name == LABEL else name, column) for name, column in beside.items()]
    check_order([("X", features), *given])
    if reading.takes_probabilities and reading.takes_classes:
        return [_own_table(*each, features, beside, reading) for each in estimators.items()]
    columns = {}
    for name, estimator in estimators.items():
        if reading.takes_probabilities:
            columns[name] = _scores(name, estimator, features, reading)
        else:
            columns[name] = _classes(name, estimator, features)
    hints = dict.fromkeys(range(len(columns)), Hint.RESULT)
    return [replace(memory.read(columns, beside=beside), hints=hints)]


def _own_table(
    name: str, estimator: Any, features: Any, beside: Mapping[str, Any], reading: Reading
) -> Table:
    """One estimator's classes and scores, as a file for each candidate would hold them."""
    classes = _classes(name, estimator, features)
    scores = _scores(name, estimator, features, reading)
    columns = {"id": np.arange(len(classes)), "prediction": classes, "probability": scores}
    return replace(memory.read(columns, beside=beside), source=quoted(name), owner=name)


def _classes(name: str, estimator: Any, features: Any) -> NDArray[Any]:
    predicted: NDArray[Any] = np.asanyarray(estimator.predict(features))
    is_classifier = hasattr(estimator, "classes_")
    if predicted.dtype.kind == "f" and not is_classifier and (predicted % 1 > 0).any():
        raise InputError(
            f"{quoted(name)} predicts quantities, not classes; work out a loss from 0 to 1 "
            "for each example, on a scale fixed beforehand, and pass those with losses=True"
        )
    return predicted


def _scores(name: str, estimator: Any, features: Any, reading: Reading) -> NDArray[Any]:
    """The probability of the positive class or, where any score will do, the decision function."""
    methods = ["predict_proba"]
    if "brier" not in (reading.metric, *(plain(measure.name) for measure in reading.measures)):
        methods.append("decision_function")
    method = next((method for method in methods if hasattr(estimator, method)), None)
    if method is None:
        raise InputError(f"{quoted(name)} has no {' or '.join(methods)}, which this metric needs")
    scores = np.asarray(getattr(estimator, method)(features))
    position, classes = _position_of_positive(name, estimator, reading)
    if method == "decision_function" and scores.ndim == 1 and classes == 2:
        return scores if position else -scores  # it rises with the second class
    is_pairwise = method == "decision_function" and _scores_pairs(estimator)
    if is_pairwise or scores.shape[1:] != (classes,):
        raise InputError(f"the {method} of {quoted(name)} does not give a column for each class")
    return scores[:, position]


def _position_of_positive(name: str, estimator: Any, reading: Reading) -> tuple[int, int]:
    """Where the positive class stands among an estimator's classes, and how many those are."""
    if not hasattr(estimator, "classes_"):
        raise InputError(f"{quoted(name)} has no classes_, to say which class each score is for")
    classes = [spelling(str(each)) or "" for each in estimator.classes_]
    if reading.positive is None:
        require_usual_positive(quoted(name), classes)
    positive = USUAL_POSITIVE if reading.positive is None else reading.positive
    if spelling(positive) not in classes:
        raise other_positive(quoted(name), positive, classes)
    return classes.index(str(spelling(positive))), len(classes)


def _scores_pairs(estimator: Any) -> bool:
    """Whether its decision function has a column for each pair of classes. Three have three."""
    estimator = getattr(estimator, "best_estimator_", estimator)
    settings = estimator.get_params() if hasattr(estimator, "get_params") else {}
    shapes = [value for key, value in settings.items() if key.endswith("decision_function_shape")]
    return "ovo" in shapes
