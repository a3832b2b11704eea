"""The limits on a quantile: the values at which its requirement would just pass, and just fail.

Each is a result of the sample, and takes the same test as the target does. To pick it after looking
needs no correction: see `Formal/Certificate/Requirements/Quantiles.lean`.
"""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from riskproof.bounds.alpha import log_inv_alpha
from riskproof.bounds.statistics import Loss
from riskproof.bounds.witnesses import TRIVIAL, UpperBound
from riskproof.common.bisection import Bisection
from riskproof.kinds.requirements.conditions import is_quantile
from riskproof.kinds.requirements.counting import parts_of
from riskproof.kinds.requirements.record import Certificate, Row, RowWitness, Witness
from riskproof.kinds.requirements.trials import Trial, trials_of
from riskproof.kinds.sample import Statistics, misdescribed
from riskproof.losses import Losses
from riskproof.losses.tails import Tail
from riskproof.requirements.records import plain
from riskproof.samplings.sample import Histograms

MOST_BINS = 8
"""Of a histogram at a limit."""


def with_limits(certificate: Certificate, losses: Losses, margins: int) -> Certificate:
    """A certificate that has its verdicts, with the figures of its quantiles and their witness."""
    assert certificate.witness is not None
    rows = [list(candidate.requirements) for candidate in certificate.candidates]
    for place, trial, part in _quantile_trials(certificate, losses):
        tests = _Tests(certificate, trial, margins)
        bisections = _Bisections(Bisection(), Bisection(), Bisection())
        for position, own in enumerate(certificate.witness):
            quantile = _Quantile(trial, position, part)
            search = _Search(quantile, tests, own.limits[place], bisections)
            is_late = own.shares < certificate.judged
            rows[position][place] = search.filled(rows[position][place], is_late=is_late)
    candidates = tuple(
        replace(candidate, requirements=tuple(own))
        for candidate, own in zip(certificate.candidates, rows, strict=True)
    )
    return with_bounds_at_limits(replace(certificate, candidates=candidates), margins)


def with_bounds_at_limits(certificate: Certificate, margins: int) -> Certificate:
    """The certificate with a witness that also has the bounds at the limits of its quantiles."""
    assert certificate.witness is not None
    tests = [_Tests(certificate, trial, margins) for trial in trials_of(certificate)]

    def completed(position: int, own: Witness, rows: Sequence[Row]) -> Witness:
        limits = (
            replace(
                bounds,
                at_limit=test.above(row.at_limit, position, bounds),
                at_opposite_limit=test.below(row.at_opposite_limit, position, bounds),
            )
            for test, row, bounds in zip(tests, rows, own.limits, strict=True)
        )
        return replace(own, limits=tuple(limits))

    witness = tuple(
        completed(position, own, certificate.candidates[position].requirements)
        for position, own in enumerate(certificate.witness)
    )
    return replace(certificate, witness=witness)


def miscounts(certificate: Certificate, losses: Losses) -> Iterator[str]:
    """Describe each figure of a quantile that a recount does not bear out."""
    for place, trial, part in _quantile_trials(certificate, losses):
        bisection = Bisection()
        for position, candidate in enumerate(certificate.candidates):
            row = candidate.requirements[place]
            quantile = _Quantile(trial, position, part)
            if row.observed != quantile.observed(bisection):
                yield f"the observed quantile of {trial.described(position)} is not the data's"
            limit, opposite = trial.condition.limits(row.lower, row.upper)
            cuts = []
            if limit is not None and row.at_limit is not None:
                cuts.append((limit, row.at_limit, trial.condition.signed(limit)))
            if opposite is not None and row.at_opposite_limit is not None:
                cut = _just_below(trial.condition.signed(opposite))
                cuts.append((opposite, row.at_opposite_limit, cut))
            for figure, counts, cut in cuts:
                if any(misdescribed({candidate.name: counts}, quantile.tail.beyond(cut), Loss())):
                    name = trial.described(position)
                    yield f"the counts at {plain(figure)}, a limit of {name}, are not the data's"


def _quantile_trials(
    certificate: Certificate, losses: Losses
) -> Iterator[tuple[int, Trial, Losses]]:
    """Each trial of a quantile, with its place among a candidate's rows and with its losses."""
    assert certificate.reading is not None
    parts = {
        condition.measure: parts_of(losses.measures[condition.measure], certificate.reading)
        for condition in certificate.conditions()
        if is_quantile(condition.requirement)
    }
    for place, trial in enumerate(trials_of(certificate)):
        if is_quantile(trial.condition.requirement):
            yield place, trial, parts[trial.sample.measure][trial.sample.group]


def _just_below(value: float) -> float:
    """The cut beyond which are the results that reach a value."""
    return math.nextafter(value, -math.inf)


class _Quantile:
    """One candidate's results in one trial. Cuts are signed as those are: the higher are worse."""

    def __init__(self, trial: Trial, position: int, losses: Losses) -> None:
        assert trial.envelope.reading is not None
        self.trial = trial
        self.position = position
        unknown = trial.envelope.reading.missing == "unknown"
        self.tail = Tail(losses, trial.totals[position].name, trial.condition.sign, unknown=unknown)
        self.within_target = self.tail.within(trial.condition.signed(trial.condition.target))

    def counts(self, cut: float) -> Histograms:
        """The histograms of its losses, with this cut in place of the target."""
        if self.tail.within(cut) == self.within_target:
            return self.trial.counts[self.position]
        return Statistics.of(self.tail.beyond(cut), Loss()).histograms([0], MOST_BINS)[0]

    def figure(self, place: int) -> Decimal:
        """The result at a place, from the best, as it prints."""
        value = self.trial.condition.sign * float(self.tail.values[place])
        return Decimal(plain(Decimal(repr(value))))

    def observed(self, bisection: Bisection) -> Decimal | None:
        """The best result that has no more than the allowed share of the sample beyond it."""

        def is_met(place: int) -> bool:
            counts = self.counts(self.tail.values[place])
            summary = self.trial.summarize(self.trial.sampling, counts)
            return summary.total().most <= self.trial.condition.threshold * summary.weight

        place = bisection.first(is_met, 0, len(self.tail.values))
        return self.figure(place) if place < len(self.tail.values) else None


class _Tests:
    """The bounds on one trial's share beyond any cut. Candidates often have the same counts."""

    def __init__(self, certificate: Certificate, trial: Trial, margins: int) -> None:
        self._certificate = certificate
        self._trial = trial
        self._margins = margins
        self._found: dict[tuple[Histograms, bool], UpperBound] = {}

    def above(self, counts: Histograms | None, position: int, own: RowWitness) -> UpperBound:
        """A bound on the share. The counts at the target keep their `own`, which may be exact."""
        if counts == self._trial.counts[position]:
            return own.above
        return self._bound(counts, mirrored=False)

    def below(self, counts: Histograms | None, position: int, own: RowWitness) -> UpperBound:
        """A bound on one less the share."""
        if counts == self._trial.counts[position]:
            return own.below
        return self._bound(counts, mirrored=True)

    def _bound(self, counts: Histograms | None, *, mirrored: bool) -> UpperBound:
        if counts is None:
            return TRIVIAL
        if (counts, mirrored) not in self._found:
            self._found[counts, mirrored] = self._searched(counts, mirrored=mirrored)
        return self._found[counts, mirrored]

    def _searched(self, counts: Histograms, *, mirrored: bool) -> UpperBound:
        certificate, sampling = self._certificate, self._trial.sampling
        summary = self._trial.summarize(sampling, counts)
        if not summary.possible():
            return TRIVIAL
        shares = certificate.judged
        if mirrored:
            summary = summary.mirror()
            shares *= len(certificate.candidates[0].requirements)
        level = log_inv_alpha(shares, certificate.delta)
        return sampling.test.upper_bounds([summary], level, self._margins)[0]


class _Bisections(NamedTuple):
    """One for each figure of a trial. Its candidates have their figures at much the same places."""

    observed: Bisection
    limit: Bisection
    opposite_limit: Bisection


class _Search:
    """The search for one row's limits. Each is on the side of the target that the verdict says."""

    def __init__(
        self, quantile: _Quantile, tests: _Tests, bounds: RowWitness, bisections: _Bisections
    ) -> None:
        self._quantile = quantile
        self._bisections = bisections
        self._tests = tests
        self._bounds = bounds
        self._trial = quantile.trial
        self._values = quantile.tail.values

    def filled(self, row: Row, *, is_late: bool) -> Row:
        """The row with its figures. A later round of Holm's procedure shows only the target."""
        limit, at_limit = (row.target, None) if is_late else self._limit(row)
        opposite, at_opposite_limit = self._opposite_limit(row)
        lower, upper = self._trial.condition.limits(limit, opposite)
        return replace(
            row,
            observed=self._quantile.observed(self._bisections.observed),
            lower=lower,
            upper=upper,
            at_limit=at_limit,
            at_opposite_limit=at_opposite_limit,
        )

    def _limit(self, row: Row) -> tuple[Decimal | None, Histograms | None]:
        """The best result at which the requirement would pass, and the counts there."""
        start, stop = self._side(meets=row.verdict == "passed")
        place = self._bisections.limit.first(self._passes, start, stop)
        if place == stop:
            return None, None
        return self._quantile.figure(place), self._quantile.counts(self._values[place])

    def _opposite_limit(self, row: Row) -> tuple[Decimal | None, Histograms | None]:
        """The worst result short of which the requirement would fail, and the counts there."""
        start, stop = self._side(meets=row.verdict != "failed")
        place = self._bisections.opposite_limit.first(self._may_pass_short_of, start, stop) - 1
        if place < start:
            return None, None
        return self._quantile.figure(place), self._quantile.counts(_just_below(self._values[place]))

    def _side(self, *, meets: bool) -> tuple[int, int]:
        """The places of the results that meet the target, or of those that miss it."""
        within = self._quantile.within_target
        return (0, within) if meets else (within, len(self._values))

    def _passes(self, place: int) -> bool:
        counts = self._quantile.counts(self._values[place])
        return self._trial.passes(self._tests.above(counts, self._quantile.position, self._bounds))

    def _may_pass_short_of(self, place: int) -> bool:
        counts = self._quantile.counts(_just_below(self._values[place]))
        below = self._tests.below(counts, self._quantile.position, self._bounds)
        return not self._trial.fails(below)
