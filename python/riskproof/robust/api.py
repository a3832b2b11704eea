"""The verbs `threshold` and `certify_robust`. NumPy is imported when they are called."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from msgspec.structs import replace

from riskproof import api
from riskproof.claims import Settings, strongest
from riskproof.limits import Number
from riskproof.result import Result
from riskproof.robust.record import Robustness, real

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Linear:
    """A linear classifier, given by its numbers.

    With one row of weights per class, it answers the first class whose score
    `weights[k] @ x + bias[k]` is highest; the classes are 0, 1, ... unless given. With a single
    vector of weights, it answers the second class where `weights @ x + bias >= 0` and the first
    elsewhere; the classes are -1 and +1 unless given.
    """

    weights: ArrayLike
    bias: ArrayLike = 0
    classes: ArrayLike | None = None


class Estimator(Protocol):
    """Anything that predicts as scikit-learn's classifiers do."""

    def predict(self, inputs: Any, /) -> Any:
        """One label for each row."""


Model: TypeAlias = Linear | Estimator | Callable[[Any], Any]


def threshold(x: ArrayLike, cut: Number = 0) -> NDArray[Any]:
    """T(x): +1 where `x >= cut`, and -1 elsewhere, in an array of the same shape.

    The comparison is exact. The signs are float32 if `x` is, and otherwise float64, so that sums
    of them do not wrap around.

    Raises:
        InputError: `x` holds NaN, or anything that is not a real number.

    >>> threshold([-2.5, -0.0, 0.0, 0.3]), threshold([0.2, 0.3], cut=0.3)
    (array([-1.,  1.,  1.,  1.]), array([-1.,  1.]))
    """
    from riskproof.robust import inputs, threat

    return threat.signs(inputs.reals("x", x), threat.readings("cut", cut)[0])


def certify_robust(
    models: Model | Mapping[Any, Model] | Iterable[Model],
    X: ArrayLike,
    y: ArrayLike,
    *,
    radius: Number,
    threshold: Number | None = 0,
    delta: Number = "0.05",
    eta: Number = "0",
    tried: int | None = None,
    method: str = "auto",
    verify: bool = False,
) -> Result:
    """Select a model, and bound its risk when each coordinate of an input may move by `radius`.

    Python computes each row's robust loss, and Lean checks the step from counts to bounds. The
    losses are exact for linear models, and for any model on sign inputs at a radius below 1.
    Otherwise they are upper bounds, and only upper bounds on the risk are claimed.

    Args:
        models: One model, a sequence of them, or a mapping from names to them. A model is a
            `Linear`, a fitted scikit-learn classifier, or a function from a batch of inputs to one
            label for each. It is given `riskproof.threshold(X, threshold)`, so train it on that.
        X: The held-out inputs before thresholding, one along the first axis for each example.
        y: Their labels.
        radius: The radius of the closed ball in the maximum norm. A float such as 0.1 is read both
            as the decimal and as the binary number, and an error under either reading counts.
        threshold: The cut point, read in the same way. None gives the models the inputs as they
            are; they must then be linear.

    The other arguments are those of `certify`. Every radius and cut point that is tried on these
    examples multiplies `tried`.

    Raises:
        InputError: A model, the data or an argument is malformed.
        LeanUnavailable: `verify` is set and Lean could not be set up.

    >>> X, y = [[0.9, 0.8], [0.1, 0.3], [0.55, 0.2]], [1, -1, 1]
    >>> certify_robust(Linear([2, 1]), X, y, radius=0.1, threshold=0.5).winner.errors
    1
    """
    from riskproof.losses import Losses
    from riskproof.robust.losses import robust_losses

    settings = Settings.read(method, delta, eta, tried)
    losses = robust_losses(models, X, y, radius, threshold)
    counted = Losses.of_mistakes(losses.names, losses.matrix.T)
    result = Result.of(strongest(counted, settings, reading=None), counted=True)
    cut = None if threshold is None else real("threshold", threshold)
    result = replace(
        _from_above(result, set(losses.upper_only)) if losses.upper_only else result,
        robust=Robustness(real("radius", radius), cut, losses.upper_only),
        notes=losses.notes,
    )
    return replace(result, verified=api.verify(result).verified) if verify else result


def _from_above(result: Result, upper_only: set[str]) -> Result:
    """Keep only the claims that survive if these candidates made fewer errors than were counted.

    Any of them could have no risk at all, so nothing can be said of who is best, or by how much.
    """
    return replace(
        result,
        candidates=tuple(
            replace(c, lower=Decimal(0)) if c.name in upper_only else c for c in result.candidates
        ),
        contenders=tuple(c.name for c in result.candidates),
        excess_risk=max(result.excess_risk, result.winner.upper),
    )
