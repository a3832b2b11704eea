"""The gains of some candidates over a baseline that was named beforehand."""

from riskproof.kinds.comparison.record import Certificate
from riskproof.kinds.comparison.result import Comparison
from riskproof.kinds.kind import Checks, Kind

__all__ = ["KIND", "Comparison"]


def _checks() -> Checks[Certificate]:
    """The kind's checks. They need NumPy, so they are imported late."""
    import riskproof.kinds.comparison.checks as checks

    return checks


def _names(certificate: Certificate) -> list[str]:
    """The name of every candidate that a certificate lists."""
    return [candidate.name for candidate in (certificate.baseline, *certificate.candidates)]


KIND = Kind(Certificate, Comparison, _checks, _names)
