"""The verbs: `certify`, `bound` and `verify`.

Table readers and Lean are imported where they are used, so each verb pays only for its own.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from riskproof import limits
from riskproof.certificate import Certificate, load
from riskproof.claims import Settings, miscounts, overclaims, strongest
from riskproof.counts import Counts
from riskproof.errors import CertificateRejected, InputError
from riskproof.files import StrPath, refuse_to_overwrite, write_atomically
from riskproof.reading import LABEL, Reading
from riskproof.result import Result
from riskproof.text import counted

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from riskproof.tables.arrays import Arrays

DEFAULT_READING = Reading("predictions", LABEL)


def certify(
    data: StrPath | Arrays,
    *,
    label: str | ArrayLike | None = None,
    scores: bool = False,
    losses: bool = False,
    names: Sequence[str] | None = None,
    delta: limits.Number = "0.05",
    eta: limits.Number = "0",
    tried: int | None = None,
    method: str = "auto",
    verify: bool = False,
) -> Result:
    """Select a candidate, and bound its true risk and its gap to the best.

    With probability at least 1 - δ, every candidate's true risk is within
    a = sqrt(log(2K/δ) / (2m)) of its error rate, and the selected one is within 2a + η of the best.

    Args:
        data: One row per example and one column per candidate: the path of a CSV file, a mapping
            or data frame of columns, or a 2-D array.
        label: The cells are predictions, and these are the right answers: a column's name, or an
            array. A column named "label" needs no argument.
        scores: The cells are 1 for right and 0 for wrong.
        losses: The cells are 1 for wrong and 0 for right.
        names: The column names of a 2-D array. The default is "0", "1" and so on.
        delta: The probability δ that the guarantee may fail.
        eta: Select the first candidate whose error rate is within η of the lowest.
        tried: How many candidates K were tried on these examples, if more than `data` has.
        method: "hoeffding", or "auto", which is the same.
        verify: Also have Lean's kernel check the result.

    Raises:
        InputError: The data or an argument is malformed or ambiguous.
        LeanUnavailable: `verify` is set and Lean could not be set up.

    >>> result = certify({"a": [1] * 150 + [0] * 1850, "b": [1] * 138 + [0] * 1862}, losses=True)
    >>> result.selected, result.winner.upper, result.excess_risk
    ('b', Decimal('0.102099'), Decimal('0.066197'))
    """
    settings = Settings.read(method, delta, eta, tried)
    reading = _reading(label, scores, losses) or DEFAULT_READING
    counts = _count(data, reading, label, names)
    certificate = strongest(counts, settings, reading)
    if verify:
        _check_in_kernel(certificate)
    return Result.of(certificate, verified=verify, counted=True, notes=counts.notes)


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
    Candidate(name='candidate', errors=138, lower=Decimal('0.035901'), upper=Decimal('0.102099'))
    """
    settings = Settings.read(method, delta, "0", tried)
    examples = limits.examples(examples)
    counts = Counts(examples, {"candidate": limits.whole("errors", errors, 0, examples)})
    certificate = strongest(counts, settings, reading=None)
    if verify:
        _check_in_kernel(certificate)
    return Result.of(certificate, verified=verify)


def verify(
    certificate: StrPath | Certificate,
    *,
    data: StrPath | Arrays | None = None,
    label: str | ArrayLike | None = None,
    scores: bool = False,
    losses: bool = False,
    names: Sequence[str] | None = None,
    lean: StrPath | None = None,
) -> Result:
    """Have Lean's kernel check that a certificate's claims follow from its counts.

    Args:
        certificate: The path of a certificate, or the result of `certify` or `bound`.
        data: Also count the errors again from this data. It is read as the certificate says that it
            was, unless `label`, `scores` or `losses` says otherwise; see `certify`.
        lean: Save the Lean file to this path, whatever the verdict.

    Raises:
        CertificateRejected: A claim is stronger than the counts support, or the recount differs.
        InputError: The certificate or the data is malformed.
        LeanUnavailable: Lean could not be set up, or gave no verdict.
    """
    refuse_to_overwrite(lean, certificate, data)
    reading = _reading(label, scores, losses)
    if data is None and (reading or names is not None):
        raise InputError("label, scores, losses and names describe the data, but no data was given")
    if isinstance(certificate, str | os.PathLike):
        certificate = load(certificate)
    elif not isinstance(certificate, Certificate):
        raise InputError("the certificate must be a path, or the result of certify or bound")
    if lean is not None:
        from riskproof.lean.source import lean_source

        write_atomically(lean, lean_source(certificate))
    _reject(overclaims(certificate))
    notes: tuple[str, ...] = ()
    if data is not None:
        reading = reading or certificate.reading or DEFAULT_READING
        counts = _count(data, reading, label, names)
        _reject(miscounts(certificate, counts))
        notes = ("Recounted: the counts match the data.", *counts.notes)
    _check_in_kernel(certificate)
    return Result.of(certificate, verified=True, counted=data is not None, notes=notes)


def _check_in_kernel(certificate: Certificate) -> None:
    from riskproof.lean.kernel import check

    check(certificate)


def _reading(label: str | ArrayLike | None, scores: bool, losses: bool) -> Reading | None:
    """What the arguments say the cells are, if they say."""
    if sum([label is not None, scores, losses]) > 1:
        raise InputError("give only one of label, scores and losses")
    if scores or losses:
        return Reading("scores" if scores else "losses")
    if label is not None:
        return Reading("predictions", label if isinstance(label, str) else LABEL)
    return None


def _count(
    data: StrPath | Arrays,
    reading: Reading,
    label: str | ArrayLike | None,
    names: Sequence[str] | None,
) -> Counts:
    from riskproof.tables.counting import count

    labels = None if isinstance(label, str) else label
    if isinstance(data, str | os.PathLike):
        from riskproof.tables.csv_file import CsvTable

        if labels is not None or names is not None:
            raise InputError("a file names its own columns: give label as a name, and no names")
        return count(CsvTable(data), reading)

    from riskproof.tables.arrays import ArrayTable

    return count(ArrayTable(data, names, {} if labels is None else {LABEL: labels}), reading)


def _reject(failures: Iterator[str]) -> None:
    if first := next(failures, None):
        others = sum(1 for _ in failures)
        rest = f" (and {counted(others, 'other failure')})" if others else ""
        raise CertificateRejected(f"certificate rejected: {first}{rest}")
