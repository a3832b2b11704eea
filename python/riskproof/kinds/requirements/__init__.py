"""For each candidate, one verdict on several requirements."""

from riskproof.kinds.kind import Checks, Kind
from riskproof.kinds.requirements.record import Certificate
from riskproof.kinds.requirements.result import GateResult

__all__ = ["KIND", "GateResult"]


def _checks() -> Checks[Certificate]:
    """The kind's checks. They need NumPy, so they are imported late."""
    import riskproof.kinds.requirements.checks as checks

    return checks


def _names(certificate: Certificate) -> list[str]:
    """The name of every candidate that a certificate lists."""
    return [total.name for total in certificate.samples[0].totals]


KIND = Kind(Certificate, GateResult, _checks, _names)
