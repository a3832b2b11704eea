"""Every candidate's best and worst possible rank."""

from riskproof.kinds.kind import Checks, Kind
from riskproof.kinds.ranking.record import Certificate
from riskproof.kinds.ranking.result import Ranking

__all__ = ["KIND", "Ranking"]


def _checks() -> Checks[Certificate]:
    """The kind's checks. They need NumPy, so they are imported late."""
    import riskproof.kinds.ranking.checks as checks

    return checks


def _names(certificate: Certificate) -> list[str]:
    """The name of every candidate that a certificate lists."""
    return [candidate.name for candidate in certificate.candidates]


KIND = Kind(Certificate, Ranking, _checks, _names)
