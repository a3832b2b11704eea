"""The best of K: which candidate to select, its risk, and its gap to the best."""

from riskproof.kinds.kind import Checks, Kind
from riskproof.kinds.selection.record import Candidate, Certificate
from riskproof.kinds.selection.result import Result

__all__ = ["KIND", "Candidate", "Certificate", "Result"]


def _checks() -> Checks[Certificate]:
    """The kind's checks. They need NumPy, so they are imported late."""
    import riskproof.kinds.selection.checks as checks

    return checks


def _names(certificate: Certificate) -> list[str]:
    """The name of every candidate that a certificate lists."""
    return [candidate.name for candidate in certificate.candidates]


KIND = Kind(Certificate, Result, _checks, _names)
