"""What the reports of all kinds take from a certificate in the same way."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

from riskproof.bounds.statistics import Difference
from riskproof.common.validation import BILLION
from riskproof.inputs.reading import Reading
from riskproof.kinds.counts import Counted
from riskproof.metrics import Measured, Metric, metric_for
from riskproof.results.envelope import Envelope
from riskproof.samplings import Sampling, sampling_of
from riskproof.samplings.sample import Histograms, Sample, each_stratum

_Candidate = TypeVar("_Candidate", bound=Counted)


def metric_of(certificate: Envelope, candidates: Sequence[Counted]) -> Metric:
    """The metric of a certificate that lists these candidates."""
    reading = certificate.reading or Reading()
    binary = all(isinstance(candidate.errors, int) for candidate in candidates)
    if not binary and reading.missing == "unknown":
        binary = _known_losses_are_binary(candidates)
    return metric_for(Measured(reading, sampling_of(certificate), binary, certificate.robust))


def _known_losses_are_binary(candidates: Sequence[Counted]) -> bool:
    """Whether every loss that is known is 0 or 1.

    Unknown results make every total a decimal, so only the histograms can tell.
    """
    totals = [total for c in candidates for total in (c.errors, c.fewest_errors)]
    histograms = [h for c in candidates for each in c.all_histograms() for h in each_stratum(each)]
    if not histograms or any(total != int(total) for total in totals):
        return False
    return all(
        not histogram.slack and low % BILLION == high % BILLION == total % BILLION == 0
        for histogram in histograms
        for low, high, _, total in histogram.bins
    )


def those_listed(certificate: Envelope, listed: int) -> str:
    """The candidates that a claim is about, such as "the 12 listed"."""
    return f"the {listed:,} {'listed' if certificate.tried > listed else 'candidates'}"


def scored_on(certificate: Sample, candidate: Counted) -> int:
    """How many examples a candidate has. With `anytime`, that may be fewer than others have."""
    return candidate.examples or certificate.examples


def best_first(sampling: Sampling, candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """The candidates by observed risk. That is taken as a float, as fractions are slow to sort."""
    return sorted(
        candidates, key=lambda c: (float(sampling.observed(c)), not sampling.has_value(c))
    )


def shared_columns(
    sampling: Sampling, candidates: Sequence[Counted]
) -> dict[str, Sequence[object]]:
    """The columns that the frame of every kind starts with."""
    risks = observed_risks(sampling, candidates)
    return {
        "name": [c.name for c in candidates],
        "errors": [float(c.errors) for c in candidates],
        "observed": [math.nan if risk is None else float(risk) for risk in risks],
    }


def observed_risks(sampling: Sampling, candidates: Sequence[Counted]) -> list[Fraction | None]:
    """Each candidate's observed risk, or None if it has no value."""
    return [sampling.observed(c) if sampling.has_value(c) else None for c in candidates]


def observed_difference(sampling: Sampling, differences: Histograms) -> Fraction:
    """The mean of one loss less another, over the examples that both were scored on."""
    return 2 * sampling.summarize(differences, Difference).mean() - 1
