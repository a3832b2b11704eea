"""The models that a caller may pass. Every run imports this file, so it needs no NumPy."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from riskproof.common.hints import ArrayLike


@dataclass(frozen=True, eq=False)
class Linear:
    """A linear classifier, given by its numbers.

    With one row of weights per class, it answers the first class whose score
    `weights[k] @ x + bias[k]` is highest; the classes are 0, 1, ... unless given. With a single
    vector of weights, it answers the second class where `weights @ x + bias >= 0` and the first
    elsewhere; the classes are -1 and +1 unless given.

    Args:
        weights: A row for each class, or a single vector for two classes.
        bias: A number for each row of weights, or one for all.
        classes: The labels that it answers.
    """

    weights: ArrayLike
    bias: ArrayLike = 0
    classes: ArrayLike | None = None


class Estimator(Protocol):
    """Anything that predicts as scikit-learn's classifiers do."""

    def predict(self, inputs: Any, /) -> Any:
        """One label for each row."""


Model: TypeAlias = Linear | Estimator | Callable[[Any], Any]


def is_model(model: Any) -> bool:
    """Whether it is one `Model`."""
    return isinstance(model, Linear) or callable(getattr(model, "predict", model))


def are_models(data: Any) -> bool:
    """Whether it is a model, or a list or mapping with one first, and so is no table."""
    if isinstance(data, Mapping | list | tuple):
        data = next(iter(data.values() if isinstance(data, Mapping) else data), None)
    return is_model(data)
