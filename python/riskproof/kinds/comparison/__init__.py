"""The gains of some candidates over a baseline that was named beforehand."""

from riskproof.kinds.comparison.record import Certificate
from riskproof.kinds.comparison.result import Comparison
from riskproof.kinds.kind import Checks, Kind

__all__ = ["KIND", "Comparison"]


def _checks() -> Checks[Certificate]:
    import riskproof.kinds.comparison.checks as checks

    return checks


def _names(certificate: Certificate) -> list[str]:
    return [candidate.name for candidate in (certificate.baseline, *certificate.candidates)]


KIND = Kind(Certificate, Comparison, _checks, _names)
