"""The verbs: `certify`, `rank`, `verify` and their kin. They alone reach the kernel.

NumPy, table readers and Lean are imported where they are used, so each verb pays only for its own.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from types import EllipsisType
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from msgspec import structs

from riskproof import limits
from riskproof.certificate import Envelope
from riskproof.errors import CertificateRejected, InputError
from riskproof.files import StrPath, write_atomically
from riskproof.inputs.reading import Options, Reading
from riskproof.kinds import AnyResult, kind_of, load
from riskproof.kinds.comparison import Comparison
from riskproof.kinds.ranking import Ranking
from riskproof.kinds.selection import Result
from riskproof.loading import Request, load_sample, refuse_to_overwrite
from riskproof.outcome import BaseResult
from riskproof.robust.classifiers import Model
from riskproof.robust.record import Robustness, real
from riskproof.settings import Settings
from riskproof.verification import reject
from riskproof.verification.trust import taken_on_trust

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from riskproof.losses import Losses


_Result = TypeVar("_Result", bound=BaseResult)


def certify(
    data: Any,
    *,
    label: str | ArrayLike | None = None,
    scores: bool = False,
    losses: bool = False,
    names: Sequence[str] | None = None,
    X: Any = None,
    y: ArrayLike | None = None,
    delta: limits.Number = "0.05",
    eta: limits.Number = "0",
    tried: int | None = None,
    method: str = "auto",
    anytime: bool = False,
    verify: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Select a candidate, and bound its true risk and its gap to the best.

    With probability at least 1 - δ, all at once: every candidate's true risk lies in its interval,
    the selected one is within `excess_risk` of the best, and at least one of the `contenders` is
    the best.

    Args:
        data: A path or several; a mapping, frame or 2-D array; a lazy frame; or fitted estimators.
            A table has one row per example and one column per candidate, or one row per
            candidate and example, or with `examples` one row per candidate.
        label: The cells are predictions, and these are the right answers: a column's name, or an
            array. A column named "label" needs no argument.
        scores: The cells are from 0 to 1, and 1 is right.
        losses: The cells are from 0 to 1, and 1 is wrong.
        names: The names of a 2-D array's columns, or of a list of estimators.
        X: The held-out inputs, on which estimators are to predict.
        y: Their right answers. It is the same as `label`.
        delta: The probability δ that the guarantee may fail.
        eta: Select the first candidate whose error rate is within η of the lowest.
        tried: How many candidates K were tried on these examples, if more than `data` has.
        method: "exact", "kl" or "hoeffding" for intervals alone. "auto" is "exact", and spends
            half of δ on comparing candidates row by row if the input has rows.
        anytime: Make the result hold however often you repeat the call on a growing sample, and
            whenever you stop. A candidate may then lack the last few examples.
        verify: Also have Lean's kernel check the result.
        **options: The other reading options, which `docs/inputs.md` explains: `id`, `candidate`,
            `value`, `ignore`, `only`, `exclude`, `where`, `missing`, `repeats`, `match`,
            `examples`, `unit`, `places`, `range`, `by`, `cluster` and `cluster_size`. `by` and
            `cluster` take a column's name or, as `label` does, an array. `docs/formats.md` has
            `sheet` and `encoding`.

    Raises:
        InputError: The data or an argument is malformed or ambiguous.
        LeanUnavailable: `verify` is set and Lean could not be set up.

    A long table and a leaderboard:

    >>> rows = {"model": ["a", "a", "b", "b"], "id": [1, 2, 2, 1], "score": [1, 0.5, 1, 1]}
    >>> certify(rows, scores=True).selected
    'b'
    >>> certify({"a": "91.2%", "b": "93.4%"}, scores=True, examples=500).winner.errors
    33

    A column for each candidate:

    >>> result = certify({"a": [1] * 150 + [0] * 1850, "b": [1] * 138 + [0] * 1862}, losses=True)
    >>> result.selected, result.winner.upper, result.excess_risk
    ('b', Decimal('0.084402'), Decimal('0.000000'))
    """
    from riskproof.kinds.selection.search import strongest

    settings = Settings.read(method, delta, eta, tried, anytime)
    request = Request.of(data, label, scores, losses, names, X, y, options)
    certificate, found = load_sample(request, settings, strongest, "selection")
    result = Result.of(certificate, counted=True, notes=found.notes)
    return check_in_kernel(result) if verify else result


def compare(
    data: Any,
    *,
    baseline: str,
    label: str | ArrayLike | None = None,
    scores: bool = False,
    losses: bool = False,
    names: Sequence[str] | None = None,
    X: Any = None,
    y: ArrayLike | None = None,
    delta: limits.Number = "0.05",
    tried: int | None = None,
    anytime: bool = False,
    verify: bool = False,
    **options: Unpack[Options],
) -> Comparison:
    """Bound each other candidate's gain over a baseline: the baseline's true risk less its own.

    With probability at least 1 - δ, every gain lies in its interval. Name the baseline before you
    see the results. The other arguments are those of `certify`, and the data must have rows.

    >>> old, new = [1] * 150 + [0] * 1850, [1] * 100 + [0] * 1900
    >>> [gain] = compare({"old": old, "new": new}, losses=True, baseline="old").candidates
    >>> gain.verdict, round(gain.gain_lower, 3), round(gain.gain_upper, 3)
    ('better', Decimal('0.018'), Decimal('0.033'))
    """
    from riskproof.kinds.comparison.search import strongest

    settings = Settings.read("auto", delta, "0", tried, anytime)
    request = Request.of(data, label, scores, losses, names, X, y, options)

    def search(found: Losses, settings: Settings, reading: Reading) -> Envelope:
        return strongest(found, str(baseline), settings, reading)

    certificate, found = load_sample(request, settings, search, "comparison")
    result = Comparison.of(certificate, counted=True, notes=found.notes)
    return check_in_kernel(result) if verify else result


def rank(
    data: Any,
    *,
    label: str | ArrayLike | None = None,
    scores: bool = False,
    losses: bool = False,
    names: Sequence[str] | None = None,
    X: Any = None,
    y: ArrayLike | None = None,
    delta: limits.Number = "0.05",
    tried: int | None = None,
    anytime: bool = False,
    verify: bool = False,
    **options: Unpack[Options],
) -> Ranking:
    """Give every candidate's best and worst possible rank by true risk, where 1 is the best.

    With probability at least 1 - δ, all the ranges hold at once. The arguments are those of
    `certify`.

    >>> ranks = rank({"a": "91.2%", "b": "93.4%", "c": "70%"}, scores=True, examples=500)
    >>> [(c.name, c.best_rank, c.worst_rank) for c in ranks.candidates]
    [('a', 1, 2), ('b', 1, 2), ('c', 3, 3)]
    """
    from riskproof.kinds.ranking.search import strongest

    settings = Settings.read("auto", delta, "0", tried, anytime)
    request = Request.of(data, label, scores, losses, names, X, y, options)
    certificate, found = load_sample(request, settings, strongest, "ranking")
    result = Ranking.of(certificate, counted=True, notes=found.notes)
    return check_in_kernel(result) if verify else result


def bound(
    *,
    examples: int,
    errors: int,
    tried: int = 1,
    delta: limits.Number = "0.05",
    method: str = "exact",
    verify: bool = False,
) -> Result:
    """Bound the true risk of a candidate that made `errors` errors on `examples` examples.

    The bound holds however the candidate was picked from the `tried` candidates. The other
    arguments are those of `certify`.

    >>> bound(examples=2000, errors=138, tried=2).winner
    Candidate(name='candidate', errors=138, lower=Decimal('0.056856'), upper=Decimal('0.082772'))
    """
    from riskproof.kinds.selection.search import strongest
    from riskproof.losses import Losses

    settings = Settings.read(method, delta, "0", tried)
    examples = limits.examples(examples)
    losses = Losses(examples, {"candidate": limits.whole("errors", errors, 0, examples)})
    result = Result.of(strongest(losses, settings, reading=None))
    return check_in_kernel(result) if verify else result


def threshold(x: ArrayLike, cut: limits.Number = 0) -> NDArray[Any]:
    """T(x): +1 where `x >= cut`, and -1 elsewhere, in an array of the same shape.

    The comparison is exact. The signs are float32 if `x` is, and otherwise float64, so that sums
    of them do not wrap around.

    Raises:
        InputError: `x` holds NaN, or anything that is not a real number.

    >>> threshold([-2.5, -0.0, 0.0, 0.3]), threshold([0.2, 0.3], cut=0.3)
    (array([-1.,  1.,  1.,  1.]), array([-1.,  1.]))
    """
    from riskproof.robust import inputs, threat

    return threat.signs(inputs.reals("x", x), threat.meanings("cut", cut)[0])


def certify_robust(
    models: Model | Mapping[Any, Model] | Iterable[Model],
    X: ArrayLike,
    y: ArrayLike,
    *,
    radius: limits.Number,
    threshold: limits.Number | EllipsisType | None = ...,
    delta: limits.Number = "0.05",
    eta: limits.Number = "0",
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
            label for each. With a cut point it is given `riskproof.threshold(X, threshold)`, so
            train it on that.
        X: The held-out inputs before thresholding, one along the first axis for each example.
        y: Their labels.
        radius: The radius of the closed ball in the maximum norm. A float such as 0.1 is read both
            as the decimal and as the binary number, and an error under either reading counts.
        threshold: Required, as it says which classifier is certified. None certifies the models
            on the inputs as they are, and they must then be linear. A cut point, read as the
            radius is, certifies them on inputs that are first thresholded there.

    The other arguments are those of `certify`. Every radius and cut point that is tried on these
    examples multiplies `tried`.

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


def verify(
    certificate: StrPath | Envelope,
    *,
    data: Any = None,
    label: str | ArrayLike | None = None,
    scores: bool = False,
    losses: bool = False,
    names: Sequence[str] | None = None,
    X: Any = None,
    y: ArrayLike | None = None,
    lean: StrPath | None = None,
    **options: Unpack[Options],
) -> AnyResult:
    """Have Lean's kernel check that a certificate's claims follow from its counts.

    Args:
        certificate: The path of a certificate, or a result that riskproof returned.
        data: Also count the errors again from this data. It is read as the certificate says that it
            was, unless the other arguments say otherwise; see `certify`. They may not change its
            scale or its `where`, and the report names what they replace. For a robust certificate,
            give the models, with `X` and `y`, as `certify_robust` takes them: nothing else checks
            its radius and threshold.
        lean: Save the Lean file to this path, whatever the verdict.

    Raises:
        CertificateRejected: A claim is stronger than the counts support, or the recount differs.
        InputError: The certificate or the data is malformed.
        LeanUnavailable: Lean could not be set up, or gave no verdict.
    """
    refuse_to_overwrite(lean, certificate, data)
    request = Request.of(data, label, scores, losses, names, X, y, options)
    if request.describes_data and data is None:
        raise InputError("the reading options describe the data, but no data was given")
    if isinstance(certificate, str | os.PathLike):
        certificate = load(certificate)
    kind = kind_of(certificate)
    certificate.check_well_formed()
    checks = kind.checks()
    stored = checks.is_witnessed(certificate) and not any(checks.overclaims(certificate))
    witnessed = certificate if stored else checks.searched(certificate)
    _explain(witnessed, lean, check_claims=not stored)
    recounted = None
    if data is not None:
        from riskproof.verification.recount import recount

        recounted = recount(certificate, request)
    try:
        _prove(witnessed)
    except CertificateRejected:
        if not stored:
            raise
        # A witness is only a hint. A search finds a better one, or names the claim that has none.
        _explain(witnessed := checks.searched(certificate), lean, check_claims=True)
        _prove(witnessed)
    return kind.result.of(
        certificate,
        verified=True,
        counted=recounted is not None,
        radius_checked=recounted is not None and recounted.radius_checked,
        notes=() if recounted is None else recounted.notes,
        on_trust=tuple(taken_on_trust(certificate, recounted)),
    )


def check_in_kernel(result: _Result) -> _Result:
    """A new result, marked as verified, if Lean's kernel accepts it."""
    _prove(result)
    return structs.replace(result, verified=True)


def _explain(witnessed: Envelope, lean: StrPath | None, check_claims: bool) -> None:
    """Save the Lean file if that is asked for, and name a claim that the kernel would reject."""
    checks = kind_of(witnessed).checks()
    if lean is not None:
        write_atomically(lean, checks.lean_source(witnessed))
    if check_claims:
        reject(checks.overclaims(witnessed))


def _prove(witnessed: Envelope) -> None:
    from riskproof.lean import kernel

    kernel.check(kind_of(witnessed).checks().lean_source(witnessed))
