"""A trial is one requirement in one group: the test that gives each candidate one of its rows."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from riskproof.bounds.statistics import Difference, Loss
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.witnesses import UpperBound
from riskproof.kinds.missing import Observed, Unknown
from riskproof.kinds.requirements.conditions import Condition
from riskproof.kinds.requirements.record import Certificate, Row, RowWitness, Sample, Total, Verdict
from riskproof.messages.text import quoted
from riskproof.results.envelope import Envelope
from riskproof.samplings import Sampling, sampling_of
from riskproof.samplings.sample import Histograms


@dataclass(frozen=True)
class Trial:
    """One requirement in one group. Its methods take a candidate's position in the certificate."""

    condition: Condition
    sample: Sample
    envelope: Envelope
    totals: tuple[Total, ...]
    """Of the candidates, without the baseline."""
    counts: list[Histograms]
    """For each candidate, those of what is tested: its losses, or its differences."""

    @cached_property
    def sampling(self) -> Sampling:
        return sampling_of(self.envelope)

    @cached_property
    def unknown(self) -> Unknown:
        return Unknown(self.sampling, self.sample.totals)

    @property
    def baseline(self) -> Total:
        """The baseline's losses, if the requirement uses it."""
        return self.sample.totals[0]

    @cached_property
    def summaries(self) -> list[StratifiedSummary]:
        """For each candidate, that of its quantity."""
        return [self.summarize(self.sampling, counts) for counts in self.counts]

    def summarize(self, sampling: Sampling, counts: Histograms) -> StratifiedSummary:
        """What such counts say of the quantity, under a sampling."""
        if self.condition.requirement.uses_baseline:
            return sampling.summarize(counts, Difference).mirror()
        return sampling.summarize(counts, Loss)

    def summaries_at_limits(
        self, row: Row
    ) -> tuple[StratifiedSummary | None, StratifiedSummary | None]:
        """Those of the share beyond a quantile's limit, and short of its opposite limit."""
        beyond, short = None, None
        if row.at_limit is not None:
            beyond = self.summarize(self.sampling, row.at_limit)
        if row.at_opposite_limit is not None:
            short = self.summarize(self.sampling, row.at_opposite_limit).mirror()
        return beyond, short

    def observed(self, position: int) -> Observed | None:
        """The range of a candidate's observed quantity. A rate of no examples has none."""
        total = self.totals[position]
        if not self.condition.requirement.uses_baseline:
            return self.risk(total)
        if self.risk(total) is None or self.risk(self.baseline) is None:
            return None
        gain = self.unknown.difference(self.baseline, total, self.counts[position])
        return Observed((1 - gain.most) / 2, (1 - gain.least) / 2)

    def risk(self, total: Total) -> Observed | None:
        """The range of the observed risk of a candidate or of the baseline, if it has one."""
        return self.unknown.risk(total) if self.sampling.has_value(total) else None

    def looks_met(self, position: int) -> bool:
        """Whether a candidate's observed value meets the target, whatever is unknown of it."""
        observed = self.observed(position)
        return observed is not None and observed.most <= self.condition.threshold

    def is_possible(self, position: int) -> bool:
        """False if no sample has a candidate's counts, together with the totals."""
        sampling = self.sampling
        total = self.totals[position]
        counts = self.counts[position]
        relative = self.condition.requirement.uses_baseline
        for each in (total, self.baseline) if relative else (total,):
            fits = sampling.fits(sampling.losses(each), sampling.total(each))
            if not fits or any(sampling.unlike_losses(each)):
                return False
        if not relative:
            return True
        summary = sampling.summarize(counts, Difference)
        if any(sampling.unlike_differences(counts, self.baseline, total)):
            return False
        if self.condition.is_scaled:
            return summary.possible()
        return sampling.fits_between(summary, sampling.total(self.baseline), sampling.total(total))

    def passes(self, above: UpperBound) -> bool:
        """Whether this bound on the quantity shows that the requirement is met."""
        return Fraction(above.bound) <= self.condition.threshold

    def fails(self, below: UpperBound) -> bool:
        """Whether this bound on one less the quantity shows that it is not."""
        return 1 - Fraction(below.bound) > self.condition.threshold

    def verdict(self, upper_bounds: RowWitness) -> Verdict:
        """The verdict that a row's two bounds give."""
        if self.passes(upper_bounds.above):
            return "passed"
        return "failed" if self.fails(upper_bounds.below) else "undecided"

    def quantities(self, lower: Decimal, upper: Decimal) -> tuple[Fraction, Fraction]:
        """The lower and the upper bound on the quantity, from those on the figure."""
        first = self.condition.quantity(lower)
        second = self.condition.quantity(upper)
        return (second, first) if self.condition.units.rising else (first, second)

    def described(self, position: int) -> str:
        """A candidate's row, as a message names it."""
        group = "" if self.sample.group is None else f" in the group {quoted(self.sample.group)}"
        return (
            f"{quoted(self.condition.requirement)} for {quoted(self.totals[position].name)}{group}"
        )


def trials_of(certificate: Certificate) -> list[Trial]:
    """The trials of a certificate, in the order of each candidate's rows."""
    trials: list[Trial] = []
    for condition in certificate.conditions():
        for sample in certificate.samples:
            if sample.measure != condition.measure:
                continue
            totals = sample.totals[-len(certificate.candidates) :]
            rows = [candidate.requirements[len(trials)] for candidate in certificate.candidates]
            counts = [
                total.histogram if row.differences is None else row.differences
                for total, row in zip(totals, rows, strict=True)
            ]
            trials.append(Trial(condition, sample, certificate.envelope(sample), totals, counts))
    return trials
