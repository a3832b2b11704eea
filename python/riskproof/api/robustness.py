"""The verbs `certify_robust` and `threshold`, for inputs that may be perturbed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import EllipsisType
from typing import Any

from riskproof.api.certifying import certify
from riskproof.api.docstrings import with_arguments_of
from riskproof.api.proving import check_in_kernel
from riskproof.common.hints import Array, ArrayLike
from riskproof.common.settings import MethodName, Settings
from riskproof.common.validation import Number
from riskproof.errors import InputError
from riskproof.kinds.selection import Result
from riskproof.robust.classifiers import Model
from riskproof.robust.record import Robustness, real


def threshold(x: ArrayLike, cut: Number = 0) -> Array:
    """Turn inputs into signs: +1 where `x >= cut`, and -1 elsewhere, in an array of the same shape.

    The comparison is exact. The signs are float32 if `x` is, and otherwise float64, so that sums
    of them do not wrap around.

    Args:
        x: The real numbers, in an array of any shape.
        cut: The cut point.

    Raises:
        InputError: `x` holds NaN, or anything that is not a real number.

    >>> threshold([-2.5, -0.0, 0.0, 0.3]), threshold([0.2, 0.3], cut=0.3)
    (array([-1.,  1.,  1.,  1.]), array([-1.,  1.]))
    """
    from riskproof.robust import inputs, threat

    return threat.signs(inputs.reals("x", x), threat.meanings("cut", cut)[0])


@with_arguments_of(certify)
def certify_robust(
    models: Model | Mapping[Any, Model] | Iterable[Model],
    X: ArrayLike,
    y: ArrayLike,
    *,
    radius: Number,
    threshold: Number | EllipsisType | None = ...,
    delta: Number = "0.05",
    eta: Number = "0",
    tried: int | None = None,
    method: MethodName = "auto",
    verify: bool = False,
) -> Result:
    """Select a model, and bound its risk when each coordinate of an input may move by `radius`.

    Python computes each row's robust loss, and Lean checks the step from counts to bounds. The
    losses are exact for linear models, and for any model on sign inputs at a radius below 1.
    Otherwise they are upper bounds, and only upper bounds on the risk are claimed.

    Args:
        models: One model, a sequence of them, or a mapping from names to them. A model is a
            `Linear`, a fitted scikit-learn classifier, or a function from a batch of inputs to one
            label for each. With a cut point it is given `riskproof.threshold(X, threshold)`, so
            train it on that.
        X: The held-out inputs before thresholding, one along the first axis for each example.
        y: Their labels.
        radius: The radius of the closed ball in the maximum norm. A float such as 0.1 is read both
            as the decimal and as the binary number, and an error under either reading counts.
        threshold: Required, as it says which classifier is certified. None certifies the models
            on the inputs as they are, and they must then be linear. A cut point, read as the
            radius is, certifies them on inputs that are first thresholded there.
        tried: How many models were tried on these examples, if more than `models` has. Every
            radius and cut point that is tried on them multiplies it.

    Raises:
        InputError: A model, the data or an argument is malformed.
        LeanUnavailable: `verify` is set and Lean could not be set up.

    >>> from riskproof import Linear
    >>> X, y = [[0.9, 0.8], [0.1, 0.3], [0.55, 0.2]], [1, -1, 1]
    >>> certify_robust(Linear([2, 1]), X, y, radius=0.1, threshold=0.5).winner.errors
    1
    """
    from riskproof.kinds.selection.search import strongest
    from riskproof.robust.losses import robust_losses

    if isinstance(threshold, EllipsisType):
        raise InputError(
            "give threshold, which says what is certified: threshold=None for linear models that "
            "see the inputs as they are, or threshold=CUT for models that see "
            "riskproof.threshold(X, CUT), in training and in use. Their robust risks can differ "
            "widely. Up to riskproof 0.2.0 the default was threshold=0"
        )
    settings = Settings.read(method, delta, eta, tried)
    found = robust_losses(models, X, y, radius, threshold)
    cut = None if threshold is None else real("threshold", threshold)
    robust = Robustness(real("radius", radius), cut, found.upper_only)
    certificate = strongest(found.losses(), settings, None, robust)
    result = Result.of(certificate, counted=True, radius_checked=True, notes=found.notes)
    return check_in_kernel(result) if verify else result
