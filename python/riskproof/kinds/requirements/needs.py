"""How many examples a requirement would take, if its observed rates held. No theorem backs it."""

from bisect import bisect_left
from fractions import Fraction
from statistics import NormalDist

from msgspec.structs import replace

from riskproof.bounds.alpha import log_inv_alpha
from riskproof.bounds.witnesses import MAX_STEPS
from riskproof.kinds.kernel import WRITING_MARGINS
from riskproof.kinds.requirements.record import Certificate
from riskproof.kinds.requirements.trials import Trial
from riskproof.kinds.selection.projection import SIZES, scaled
from riskproof.samplings import sampling_of
from riskproof.samplings.sample import each_stratum

LIKELY = 0.8
"""The chance of passing that a plan aims for."""


def examples_to_decide(certificate: Certificate, trial: Trial, position: int) -> int | None:
    """The examples in all on which an undecided row's observed rates would pass, or would fail."""
    observed = trial.observed(position)
    threshold = trial.condition.threshold
    if observed is None or observed.least <= threshold <= observed.most:
        return None
    shares = certificate.judged
    if observed.least > threshold:
        shares *= len(certificate.candidates[position].requirements)
    return _fewest(trial, position, shares, Fraction(1), beyond=trial.sample.examples)


def examples_to_pass(
    certificate: Certificate, trial: Trial, position: int, *, likely: bool
) -> int | None:
    """The examples, in all the groups together, on which a row's observed rates would just pass.

    A new sample of that size passes about half the time. With `likely`, it passes four times in
    five, by the normal approximation: the margin of the bound must fit with some room to spare.
    """
    observed = trial.observed(position)
    if observed is None or observed.most >= trial.condition.threshold:
        return None
    room = 1.0
    if likely:
        alpha = max(float(Fraction(certificate.delta) / certificate.judged), 1e-300)
        errors = max(-NormalDist().inv_cdf(alpha), 1)
        room += NormalDist().inv_cdf(LIKELY) / errors
    needed = _fewest(trial, position, certificate.judged, Fraction(room), beyond=0)
    if needed is None:
        return None
    place = bisect_left(SIZES, Fraction(needed * certificate.examples, trial.sample.examples))
    return SIZES[place] if place < len(SIZES) else None


def _fewest(trial: Trial, position: int, shares: int, room: Fraction, beyond: int) -> int | None:
    """The fewest examples, over `beyond`, on which `room` times a bound's margin lies between the
    observed value and the target."""
    observed = trial.observed(position)
    threshold = trial.condition.threshold
    assert observed is not None
    fails = observed.least > threshold
    start, goal = (1 - observed.least, 1 - threshold) if fails else (observed.most, threshold)
    allowed = start + (goal - start) / room
    own_log_inv_alpha = log_inv_alpha(shares, trial.envelope.delta)

    def reaches(examples: int) -> bool:
        keys, sizes, steps = trial.sampling.resized(examples)
        sampling = sampling_of(replace(trial.envelope, **keys))
        counts = tuple(map(scaled, each_stratum(trial.counts[position]), sizes, steps))
        summary = trial.summarize(sampling, counts)
        summary = summary.mirror() if fails else summary
        [upper_bound] = sampling.test.upper_bounds([summary], own_log_inv_alpha, WRITING_MARGINS)
        if allowed < upper_bound.bound < start + 2 * (allowed - start):
            upper_bound = sampling.test.tightened(
                summary, upper_bound, own_log_inv_alpha, WRITING_MARGINS, MAX_STEPS
            )
        return upper_bound.bound <= allowed

    place = bisect_left(SIZES, True, bisect_left(SIZES, beyond + 1), key=reaches)
    return SIZES[place] if place < len(SIZES) else None
