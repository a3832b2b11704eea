"""The verbs: `certify`, `bound` and `verify`.

Table readers and Lean are imported where they are used, so each verb pays only for its own.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from riskproof import limits
from riskproof.certificate import Certificate, load
from riskproof.claims import Settings, miscounts, overclaims, strongest
from riskproof.errors import CertificateRejected, InputError
from riskproof.files import STANDARD_INPUT, StrPath, paths_in, write_atomically
from riskproof.reading import Options, Reading
from riskproof.result import Result
from riskproof.text import counted

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from riskproof.losses import Losses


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
    verify: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Select a candidate, and bound its true risk and its gap to the best.

    With probability at least 1 - δ, all at once: every candidate's true risk lies in its interval,
    the selected one is within `excess_risk` of the best, and a best one is among the `contenders`.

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
        method: "exact", "kl" or "hoeffding" for intervals alone. "auto" takes the tightest that
            suits the kind of input, and spends half of δ on comparing candidates row by row.
        verify: Also have Lean's kernel check the result.
        **options: The other reading options, which `docs/inputs.md` explains: `id`, `candidate`,
            `value`, `ignore`, `only`, `exclude`, `where`, `missing`, `repeats`, `match`, `sheet`,
            `encoding`, `examples`, `unit` and `places`.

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
    settings = Settings.read(method, delta, eta, tried)
    label = _label(label, y)
    found, reading = load_losses(
        data, Reading().updated(label, scores, losses, options), label, names, X
    )
    certificate = strongest(found, _with_left_out(settings, found), reading)
    if verify:
        _check_in_kernel(certificate)
    return Result.of(certificate, verified=verify, counted=True, notes=found.notes)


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
    from riskproof.losses import Losses

    settings = Settings.read(method, delta, "0", tried)
    examples = limits.examples(examples)
    losses = Losses(examples, {"candidate": limits.whole("errors", errors, 0, examples)})
    certificate = strongest(losses, settings, reading=None)
    if verify:
        _check_in_kernel(certificate)
    return Result.of(certificate, verified=verify)


def verify(
    certificate: StrPath | Certificate,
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
) -> Result:
    """Have Lean's kernel check that a certificate's claims follow from its counts.

    Args:
        certificate: The path of a certificate, or the result of `certify` or `bound`.
        data: Also count the errors again from this data. It is read as the certificate says that it
            was, unless the other arguments say otherwise; see `certify`.
        lean: Save the Lean file to this path, whatever the verdict.

    Raises:
        CertificateRejected: A claim is stronger than the counts support, or the recount differs.
        InputError: The certificate or the data is malformed.
        LeanUnavailable: Lean could not be set up, or gave no verdict.
    """
    refuse_to_overwrite(lean, certificate, data)
    label = _label(label, y)
    described = Reading().updated(label, scores, losses, options) != Reading()
    if data is None and (described or names is not None or X is not None):
        raise InputError("the reading options describe the data, but no data was given")
    if isinstance(certificate, str | os.PathLike):
        certificate = load(certificate)
    elif isinstance(certificate, Certificate):
        certificate.check()
    else:
        raise InputError("the certificate must be a path, or the result of certify or bound")
    if lean is not None:
        from riskproof.lean.source import lean_source

        write_atomically(lean, lean_source(certificate))
    _reject(overclaims(certificate))
    notes: tuple[str, ...] = ()
    if data is not None:
        reading = (certificate.reading or Reading()).updated(label, scores, losses, options)
        found, _ = load_losses(data, reading, label, names, X)
        _reject(miscounts(certificate, found))
        if certificate.tried < found.candidates:
            tried = f"{counted(certificate.tried, 'candidate')} tried"
            _reject(iter([f"it claims {tried}, but the data has {found.candidates:,}"]))
        notes = ("Recounted: the counts match the data.", *found.notes)
    _check_in_kernel(certificate)
    return Result.of(certificate, verified=True, counted=data is not None, notes=notes)


def _check_in_kernel(certificate: Certificate) -> None:
    from riskproof.lean.kernel import check

    check(certificate)


def _label(label: str | ArrayLike | None, y: ArrayLike | None) -> str | ArrayLike | None:
    if label is not None and y is not None:
        raise InputError("give only one of label and y")
    return y if label is None else label


def load_losses(
    data: Any,
    reading: Reading,
    label: str | ArrayLike | None = None,
    names: Sequence[str] | None = None,
    features: Any = None,
) -> tuple[Losses, Reading]:
    """The losses in an input, and how it was read."""
    from riskproof.readers import opened
    from riskproof.tables.count import count

    with opened(
        data, reading, None if isinstance(label, str) else label, names, features
    ) as tables:
        return count(tables, reading)


def refuse_to_overwrite(target: StrPath | None, *inputs: object) -> None:
    """Refuse an output that is an input file, standard input, or a table in an input folder."""
    if target is None or not os.path.exists(target):  # noqa: PTH110, as it raises nothing
        return
    for path in (path for source in inputs for path in paths_in(source)):
        same = False
        with suppress(OSError, ValueError, AttributeError):  # reading it will say what is wrong
            if path == STANDARD_INPUT:
                same = os.path.samestat(os.fstat(sys.stdin.fileno()), Path(target).stat())
            elif Path(path).is_dir():
                from riskproof.readers.folders import holds

                same = holds(path, target)
            else:
                same = Path(path).samefile(target)
        if same:
            raise InputError(f"{target} is an input; write to another file")


def _with_left_out(settings: Settings, losses: Losses) -> Settings:
    """Candidates that were left out of the input were tried all the same."""
    if not losses.left_out:
        return settings
    if settings.tried is not None and settings.tried < losses.candidates:
        raise InputError(
            f"tried is {settings.tried}, but the input has {losses.candidates:,} candidates; "
            "it must count every candidate that was tried on these examples, even those left out"
        )
    return replace(settings, tried=settings.tried or losses.candidates)


def _reject(failures: Iterator[str]) -> None:
    if first := next(failures, None):
        others = sum(1 for _ in failures)
        rest = f" (and {counted(others, 'other failure')})" if others else ""
        raise CertificateRejected(f"certificate rejected: {first}{rest}")
