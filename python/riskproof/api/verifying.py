"""The verbs for a saved certificate: `load`, which opens it, and `verify`, which checks it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, Unpack, overload

from riskproof import kinds
from riskproof.api import proving
from riskproof.api.certifying import certify
from riskproof.api.docstrings import with_arguments_of
from riskproof.api.loading import InputOptions, Request
from riskproof.api.overwriting import refuse_to_overwrite
from riskproof.api.verification import reject
from riskproof.api.verification.trust import taken_on_trust
from riskproof.common.files import StrPath, write_atomically
from riskproof.common.hints import ArrayLike
from riskproof.common.validation import Number
from riskproof.errors import CertificateRejected, InputError
from riskproof.inputs.reading import Match, Missing, Unit
from riskproof.inputs.schema import MetricName
from riskproof.kinds import AnyResult, kind_of
from riskproof.messages.text import quoted
from riskproof.results.envelope import Envelope

_ResultT = TypeVar("_ResultT", bound=AnyResult)


def load(path: StrPath) -> AnyResult:
    """Open a saved result of any kind, without checking its claims.

    It needs no Lean. Its `verified` is false, and its report says that nothing was checked. A file
    can claim anything, so use `verify` before you rely on one that others could have changed.

    Args:
        path: A certificate, as `save` or `--out` writes it.

    Raises:
        InputError: The file cannot be read, or is not a well-formed certificate.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"load takes the path of a certificate, not {quoted(path)}")
    certificate = kinds.load(path)
    on_trust = ("the claims", *taken_on_trust(certificate, recounted=None))
    return kind_of(certificate).result.of(certificate, on_trust=on_trust)


@overload
def verify(
    certificate: _ResultT,
    *,
    data: Any = ...,
    lean: StrPath | None = ...,
    **options: Unpack[InputOptions],
) -> _ResultT: ...
@overload
def verify(
    certificate: StrPath | Envelope,
    *,
    data: Any = ...,
    lean: StrPath | None = ...,
    **options: Unpack[InputOptions],
) -> AnyResult: ...
@with_arguments_of(certify)
def verify(
    certificate: StrPath | Envelope,
    *,
    data: Any = None,
    lean: StrPath | None = None,
    label: str | ArrayLike | None = None,
    scores: bool = False,
    losses: bool = False,
    range: tuple[Number, Number] | None = None,
    metric: MetricName | None = None,
    positive: object = None,
    names: Sequence[str] | None = None,
    X: Any = None,
    y: ArrayLike | None = None,
    id: str | Sequence[str] | None = None,
    candidate: str | Sequence[str] | None = None,
    value: str | None = None,
    human: str | ArrayLike | None = None,
    ignore: str | Sequence[str] | None = None,
    only: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    where: Mapping[str, object] | None = None,
    missing: Missing | None = None,
    repeats: str | None = None,
    by: str | ArrayLike | None = None,
    cluster: str | ArrayLike | None = None,
    cluster_size: int | None = None,
    examples: int | None = None,
    unit: Unit | None = None,
    places: int | None = None,
    match: Match | None = None,
    shuffled: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> AnyResult:
    """Have Lean's kernel check that a certificate's claims follow from its counts.

    The arguments that are shared with `certify` say how to read `data`, if not as the certificate
    says that it was read. They may not change its scale or its `where`, and the report names what
    they replace.

    Args:
        certificate: The path of a certificate, or a result that riskproof returned.
        data: Also count the errors again from this data. For a robust certificate, give the
            models, with `X` and `y`, as `certify_robust` takes them: nothing else checks its
            radius and threshold.
        lean: Save the Lean file to this path, whatever the verdict.

    Returns:
        A result of the certificate's kind. Its `on_trust` names what was not checked.

    Raises:
        CertificateRejected: A claim is stronger than the counts support, or the recount differs.
        InputError: The certificate or the data is malformed.
        LeanUnavailable: Lean could not be set up, or gave no verdict.
    """
    request = Request.of(data, locals())
    refuse_to_overwrite(lean, certificate, data)
    if request.describes_data and data is None:
        raise InputError("the reading options describe the data, but no data was given")
    if isinstance(certificate, str | os.PathLike):
        certificate = kinds.load(certificate)
    kind = kind_of(certificate)
    certificate.check_well_formed()

    checks = kind.checks()
    has_good_witness = checks.is_witnessed(certificate) and not any(checks.overclaims(certificate))
    if has_good_witness:
        witnessed = certificate
        _save_lean(witnessed, lean)
    else:
        witnessed = _with_new_witness(certificate, lean)

    recounted = None
    if data is not None:
        from riskproof.api.verification.recount import recount

        recounted = recount(certificate, request)

    try:
        proving.prove(witnessed)
    except CertificateRejected:
        if not has_good_witness:
            raise
        # A witness is only a hint. A search finds a better one, or names the claim that has none.
        proving.prove(_with_new_witness(certificate, lean))

    return kind.result.of(
        certificate,
        verified=True,
        counted=recounted is not None,
        radius_checked=recounted is not None and recounted.radius_checked,
        notes=() if recounted is None else recounted.notes,
        on_trust=tuple(taken_on_trust(certificate, recounted)),
    )


def _with_new_witness(certificate: Envelope, lean: StrPath | None) -> Envelope:
    """The certificate with the best witness that a search finds. A claim with none is rejected."""
    checks = kind_of(certificate).checks()
    witnessed: Envelope = checks.searched(certificate)
    _save_lean(witnessed, lean)
    reject(checks.overclaims(witnessed))
    return witnessed


def _save_lean(witnessed: Envelope, path: StrPath | None) -> None:
    """Save the Lean file that the kernel is given, if that is asked for."""
    if path is not None:
        write_atomically(path, kind_of(witnessed).checks().lean_source(witnessed))
