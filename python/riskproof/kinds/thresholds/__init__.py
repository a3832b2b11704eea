"""The thresholds on a classifier's scores that meet some requirements, and the best of them."""

from riskproof.kinds.kind import Checks, Kind
from riskproof.kinds.thresholds.record import Certificate
from riskproof.kinds.thresholds.result import ThresholdResult

__all__ = ["KIND", "ThresholdResult"]


def _checks() -> Checks[Certificate]:
    import riskproof.kinds.thresholds.checks as checks

    return checks


def _names(certificate: Certificate) -> list[str]:
    return [candidate.name for candidate in certificate.candidates]


KIND = Kind(Certificate, ThresholdResult, _checks, _names)
