"""A candidate that is near the best on a fixed benchmark, from a part of the full run."""

from riskproof.kinds.benchmark.record import Certificate
from riskproof.kinds.benchmark.result import BenchmarkResult
from riskproof.kinds.kind import Checks, Kind

__all__ = ["KIND", "BenchmarkResult", "Certificate"]


def _checks() -> Checks[Certificate]:
    """The kind's checks. They need NumPy, so they are imported late."""
    import riskproof.kinds.benchmark.checks as checks

    return checks


def _names(certificate: Certificate) -> list[str]:
    """The name of every candidate that a certificate lists."""
    return [candidate.name for candidate in certificate.candidates]


KIND = Kind(Certificate, BenchmarkResult, _checks, _names)
