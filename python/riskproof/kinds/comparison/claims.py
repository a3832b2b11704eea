"""From bounds to gains, and naming any claim that the bounds or the data do not give."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from riskproof.bounds.alpha import log_inv_alpha
from riskproof.bounds.rounding import ONE, Rounding, decimal, units
from riskproof.bounds.statistics import Difference, Loss
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.kinds.comparison.record import Certificate, Witness
from riskproof.kinds.counts import too_strong
from riskproof.kinds.sample import miscounted, misdescribed
from riskproof.losses import Losses
from riskproof.messages.text import counted, quoted
from riskproof.samplings import sampling_of


def shares(certificate: Certificate) -> int:
    """The number of shares of δ: one for each end of each gain's interval."""
    return 2 * (certificate.tried - 1)


def log_inv_alpha_of(certificate: Certificate) -> Decimal:
    """The log(1/alpha) at which each end of an interval is tested."""
    return log_inv_alpha(shares(certificate), certificate.delta)


def summaries(certificate: Certificate) -> list[StratifiedSummary]:
    """For each candidate, the summary of the baseline's losses less its own."""
    sampling = sampling_of(certificate)
    return [sampling.summarize(c.differences, Difference) for c in certificate.candidates]


def gains(witness: Sequence[Witness]) -> tuple[list[tuple[int, int]], Rounding]:
    """The ends of each interval in units of the bounds' last place, and how to round them."""
    ends = [(ONE - 2 * units(each.loss), 2 * units(each.gain) - ONE) for each in witness]
    return ends, Rounding(max(min(upper - lower for lower, upper in ends) // 2, 1))


def impossibilities(certificate: Certificate) -> Iterator[str]:
    """Describe each summary that no sample can have beside the totals."""
    sampling = sampling_of(certificate)
    baseline = sampling.total(certificate.baseline)
    for candidate, summary in zip(certificate.candidates, summaries(certificate), strict=True):
        if not sampling.fits_between(summary, baseline, sampling.total(candidate)):
            name = quoted(candidate.name)
            yield f"the differences of {name} do not fit its errors and the baseline's"
        yield from sampling.unlike_losses(candidate)
        yield from sampling.unlike_differences(
            candidate.differences, certificate.baseline, candidate
        )
    yield from sampling.unlike_losses(certificate.baseline)


def overclaims(certificate: Certificate) -> Iterator[str]:
    """Describe each claim that is stronger than the certificate's witness gives."""
    assert certificate.witness is not None
    listed = len(certificate.candidates) + 1
    if certificate.tried < listed:
        yield f"tried is {certificate.tried}, but it lists {counted(listed, 'candidate')}"
    yield from impossibilities(certificate)
    ends, rounded = gains(certificate.witness)
    for candidate, (lower, upper) in zip(certificate.candidates, ends, strict=True):
        name = quoted(candidate.name)
        if candidate.gain_lower > decimal(lower):
            yield too_strong(f"gain_lower of {name}", candidate.gain_lower, rounded.down(lower))
        if candidate.gain_upper < decimal(upper):
            yield too_strong(f"gain_upper of {name}", candidate.gain_upper, rounded.up(upper))


def miscounts(certificate: Certificate, losses: Losses) -> Iterator[str]:
    """Describe each difference between a certificate and a recount."""
    baseline = certificate.baseline
    others = certificate.candidates
    totals = list(miscounted(certificate, (baseline, *others), losses))
    if totals:
        yield from totals
        return
    yield from misdescribed({c.name: c.histogram for c in (baseline, *others)}, losses, Loss())
    yield from misdescribed(
        {c.name: c.differences for c in others}, losses, Difference(baseline.name)
    )
