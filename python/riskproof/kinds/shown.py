"""What the reports of all kinds take from a certificate in the same way."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

from riskproof.bounds.statistics import Difference
from riskproof.certificate import Envelope
from riskproof.kinds.counts import Counted
from riskproof.reports.units import Units
from riskproof.samplings import Sampling
from riskproof.samplings.sample import Histograms, Sample

_Candidate = TypeVar("_Candidate", bound=Counted)


def units_of(certificate: Envelope, candidates: Sequence[Counted]) -> Units:
    counts = all(isinstance(candidate.errors, int) for candidate in candidates)
    return Units.of(certificate.reading, counts=counts, robust=certificate.robust is not None)


def those_listed(certificate: Envelope, listed: int) -> str:
    """The candidates that a claim is about, such as "the 12 listed"."""
    return f"the {listed:,} {'listed' if certificate.tried > listed else 'candidates'}"


def scored_on(certificate: Sample, candidate: Counted) -> int:
    """How many examples it has. With `anytime`, that may be fewer than the others have."""
    return candidate.examples or certificate.examples


def best_first(sampling: Sampling, candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """By observed risk, as a float: fractions are slow to sort."""
    return sorted(candidates, key=lambda candidate: float(sampling.observed(candidate)))


def shared_columns(
    sampling: Sampling, candidates: Sequence[Counted]
) -> dict[str, Sequence[object]]:
    """Those that the frame of every kind starts with."""
    return {
        "name": [c.name for c in candidates],
        "errors": [float(c.errors) for c in candidates],
        "observed": [float(sampling.observed(c)) for c in candidates],
    }


def observed_difference(sampling: Sampling, differences: Histograms) -> Fraction:
    """The mean of one loss less another, over the examples that both were scored on."""
    return 2 * sampling.digest(differences, Difference).mean() - 1
