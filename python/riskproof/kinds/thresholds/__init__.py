"""The thresholds on a classifier's scores that meet some requirements, and the best of them."""

from riskproof.kinds.kind import Checks, Kind
from riskproof.kinds.thresholds.record import Certificate
from riskproof.kinds.thresholds.result import ThresholdResult

__all__ = ["KIND", "ThresholdResult"]


def _checks() -> Checks[Certificate]:
    """The kind's checks. They need NumPy, so they are imported late."""
    import riskproof.kinds.thresholds.checks as checks

    return checks


def _names(certificate: Certificate) -> list[str]:
    """The name of every candidate that a certificate lists."""
    return [candidate.name for candidate in certificate.candidates]


KIND = Kind(Certificate, ThresholdResult, _checks, _names)
