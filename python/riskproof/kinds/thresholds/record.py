"""The counts and claims of a certificate of thresholds, and when they are well formed."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, TypeAlias

import msgspec

from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.inputs.schema import Range
from riskproof.kinds.requirements.objective import Objective
from riskproof.kinds.thresholds.confusion import Confusion, Metric
from riskproof.kinds.thresholds.goals import Goal, goals_of, maximized
from riskproof.messages.text import quoted
from riskproof.requirements import parse_requirement
from riskproof.results.envelope import Envelope
from riskproof.samplings import sampling_of

MAX_SCORERS = 200
MAX_STRETCHES = 50_000
"""Over all scorers. The kernel's time grows in step with it."""


class Cut(msgspec.Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """How many examples of each class have a score of at least a threshold."""

    threshold: float
    true_positives: int
    false_positives: int


Stretch: TypeAlias = tuple[Cut, Cut]
"""The thresholds from one cut up to another. One test covers them all."""
Run: TypeAlias = tuple[Stretch, ...]
"""Stretches that pass one after another, in the order of a walk."""


class Passed(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The claim that all the thresholds from `low` to `high` meet every requirement."""

    low: float
    high: float
    runs: tuple[Run, ...]
    """For each requirement, the run that leads through them."""


class Candidate(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One scorer: a column of scores, or an estimator."""

    name: str
    verdict: Literal["passed", "undecided"]
    """Whether any of its thresholds passed."""
    best: Cut
    """Its best threshold among those that passed or, if none did, the nearest to passing."""
    passed: tuple[Passed, ...]
    curve: tuple[Cut, ...]
    """Some more counts, for the plot."""

    def stretches(self) -> list[Stretch]:
        """Every stretch of thresholds that passed."""
        return [stretch for passed in self.passed for run in passed.runs for stretch in run]

    def cuts(self) -> Iterator[Cut]:
        """Every count that it states."""
        yield self.best
        yield from self.curve
        for stretch in self.stretches():
            yield from stretch


class Certificate(Envelope, frozen=True):
    """Confusion matrices at some thresholds, and the thresholds that are claimed to pass."""

    requirements: tuple[str, ...]
    objective: str
    """Such as "maximize recall"."""
    selected: str | None
    """The scorer that has the best threshold, if any passed."""
    threshold: float | None
    """The rule that is certified flags an example if `score >= threshold`."""
    positives: int
    """How many of the examples are of the positive class."""
    candidates: tuple[Candidate, ...]
    scale: Range | None = None
    """The range of the scores, if one was declared. It places the anchors."""

    @property
    def shares(self) -> int:
        """How many walks share δ: one for each scorer and requirement."""
        return self.tried * len(self.requirements)

    def goals(self) -> list[Goal]:
        """The requirements, parsed."""
        return goals_of([parse_requirement(text) for text in self.requirements], self.scale)

    def maximized(self) -> Metric:
        """The metric that the chosen threshold maximizes."""
        return maximized(Objective.parse(self.objective))

    def confusion(self, cut: Cut) -> Confusion[int]:
        """The whole matrix at a cut."""
        return Confusion(
            cut.true_positives,
            cut.false_positives,
            self.positives - cut.true_positives,
            self.examples - self.positives - cut.false_positives,
        )

    def leader(self) -> Candidate | None:
        """The first of the scorers that passed whose best threshold has the best objective."""
        metric = self.maximized()

        def objective(candidate: Candidate) -> Fraction:
            return metric.observed(self.confusion(candidate.best)) or Fraction(0)

        return max((c for c in self.candidates if c.passed), key=objective, default=None)

    def check_well_formed(self) -> None:
        """Refuse a certificate that is not well formed."""
        super().check_well_formed()
        is_thresholded = self.reading is not None and self.reading.thresholded
        if self.method != "exact" or not sampling_of(self).is_plain or not is_thresholded:
            raise InputError(
                "thresholds need the method exact, independent examples and a reading of scores"
            )
        if self.scale is not None:
            validation.ends(*self.scale)
        self.goals()
        self.maximized()
        validation.whole("positives", self.positives, 0, self.examples)
        check_scorers(len(self.candidates))
        names = {candidate.name for candidate in self.candidates}
        if len(names) < len(self.candidates) or len(self.candidates) > self.tried:
            raise InputError("the candidates must have different names, and be no more than tried")
        stretches = sum(len(candidate.stretches()) for candidate in self.candidates)
        validation.whole("the number of stretches", stretches, 0, MAX_STRETCHES)
        for candidate in self.candidates:
            self._check_candidate(candidate)

    def _check_candidate(self, candidate: Candidate) -> None:
        """Refuse a scorer whose thresholds or counts are out of range or order."""
        name = quoted(candidate.name)
        thresholds = [cut.threshold for cut in candidate.cuts()]
        for passed in candidate.passed:
            thresholds += [passed.low, passed.high]
            if len(passed.runs) != len(self.requirements) or not all(passed.runs):
                raise InputError(f"each range of {name} must have a run for each requirement")
        if not all(map(math.isfinite, thresholds)):
            raise InputError(f"the thresholds of {name} must be finite")
        ends = [(low.threshold, high.threshold) for low, high in candidate.stretches()]
        ends += [(passed.low, passed.high) for passed in candidate.passed]
        if any(low > high for low, high in ends):
            raise InputError(f"each range and stretch of {name} must give its low end first")
        if any(min(self.confusion(cut)) < 0 for cut in candidate.cuts()):
            raise InputError(f"the counts of {name} must be from 0 to the size of each class")


def check_scorers(count: int) -> None:
    """Refuse more scorers than the kernel can soon check."""
    validation.whole("the number of candidates with thresholds", count, 1, MAX_SCORERS)
