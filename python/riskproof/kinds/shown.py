"""What the reports of all kinds take from a certificate in the same way."""

from collections.abc import Sequence
from fractions import Fraction

from riskproof.certificate import Envelope
from riskproof.kinds.counts import Counted, Histograms
from riskproof.kinds.design import Design
from riskproof.reports.units import Units


def units_of(certificate: Envelope, candidates: Sequence[Counted]) -> Units:
    counts = all(isinstance(candidate.errors, int) for candidate in candidates)
    return Units.of(certificate.reading, counts=counts, robust=certificate.robust is not None)


def field(certificate: Envelope, listed: int) -> str:
    """The candidates that a claim is about, such as "the 12 listed"."""
    return f"the {listed:,} {'listed' if certificate.tried > listed else 'candidates'}"


def scored_on(design: Design, candidate: Counted) -> int:
    """How many examples it has. At any time, it may have been dropped early."""
    anytime = design.certificate.sampling == "anytime"
    return design.losses(candidate).weight if anytime else design.certificate.examples


def observed_difference(design: Design, differences: Histograms) -> Fraction:
    """The mean of one loss less another, over the examples that both were scored on."""
    return 2 * design.digest(differences, difference=True).mean() - 1
