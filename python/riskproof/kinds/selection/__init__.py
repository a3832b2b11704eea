"""The best of K: which candidate to select, its risk, and its gap to the best.

Every run imports this file, so the parts that need NumPy are imported when they are called.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from riskproof.kinds.kind import Kind
from riskproof.kinds.selection.record import Candidate, Certificate
from riskproof.kinds.selection.result import Result

if TYPE_CHECKING:
    from riskproof.losses import Losses

__all__ = ["KIND", "Candidate", "Certificate", "Result"]


def _overclaims(certificate: Certificate) -> Iterator[str]:
    from riskproof.kinds.selection.rounding import overclaims

    return overclaims(certificate)


def _miscounts(certificate: Certificate, losses: Losses) -> Iterator[str]:
    from riskproof.kinds.selection.recount import miscounts

    return miscounts(certificate, losses)


def _lean_source(certificate: Certificate) -> str:
    from riskproof.kinds.selection.literal import lean_source

    return lean_source(certificate)


KIND = Kind(
    record=Certificate,
    result=Result,
    overclaims=_overclaims,
    miscounts=_miscounts,
    lean_source=_lean_source,
    listed=lambda certificate: len(certificate.candidates),
)
