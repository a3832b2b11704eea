"""Fitted classifiers, in the manner of scikit-learn: their predictions on held-out data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from riskproof.errors import InputError
from riskproof.inputs.formats import memory
from riskproof.inputs.formats.indexes import check_order
from riskproof.inputs.names import Hint, numbered
from riskproof.inputs.reading import LABEL
from riskproof.inputs.table import Table
from riskproof.text import counted, quoted


def named_estimators(data: Any, names: Sequence[str] | None) -> dict[str, Any] | None:
    """One estimator, or a list or mapping of them. None if the data is anything else."""
    if isinstance(data, Mapping):
        keys, models = list(map(str, data)), list(data.values())
    else:
        models = list(data) if isinstance(data, list | tuple) else [data]
        keys = [type(model).__name__ for model in models]
    if not (models and all(callable(getattr(model, "predict", None)) for model in models)):
        return None
    if names is not None and len(names) != len(models):
        raise InputError(f"{counted(len(names), 'name')} for {counted(len(models), 'estimator')}")
    return dict(zip(numbered(keys if names is None else names), models, strict=True))


def read(estimators: Mapping[str, Any], features: Any, beside: Mapping[str, Any]) -> Table:
    """An estimator's own errors, such as not being fitted, are left for the caller to see."""
    if features is None or LABEL not in beside:
        raise InputError("estimators need held-out data: pass X and y")
    given = [("y" if name == LABEL else name, column) for name, column in beside.items()]
    check_order([("X", features), *given])
    columns = {}
    for name, estimator in estimators.items():
        columns[name] = predicted = np.asanyarray(estimator.predict(features))
        if (
            predicted.dtype.kind == "f"
            and not hasattr(estimator, "classes_")
            and (predicted % 1 > 0).any()
        ):
            raise InputError(
                f"{quoted(name)} predicts quantities, not classes; work out a loss from 0 to 1 "
                "for each example, on a scale fixed beforehand, and pass those with losses=True"
            )
    hints = dict.fromkeys(range(len(columns)), Hint.RESULT)
    return replace(memory.read(columns, beside=beside), hints=hints)
