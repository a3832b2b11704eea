"""The counts and claims of a comparison, and when they are well formed."""

from decimal import Decimal
from typing import Literal

import msgspec

from riskproof.bounds.statistics import Difference
from riskproof.bounds.witnesses import TRIVIAL, UpperBound
from riskproof.common import validation
from riskproof.common.validation import LossSum
from riskproof.errors import InputError
from riskproof.kinds.counts import Counted, check_histograms, check_names
from riskproof.messages.text import quoted
from riskproof.results.envelope import Envelope
from riskproof.samplings.sample import Histograms


class Baseline(Counted, frozen=True):
    """The baseline's errors. Nothing is claimed of its own risk."""

    errors_at_least: LossSum | None = None
    histogram: Histograms | None = None
    """With groups, its total in each."""
    examples: int | None = None
    """At any time, on how many of the first examples it was scored. `errors` is over those."""


class Candidate(Counted, frozen=True):
    """One candidate, and bounds on its gain: the baseline's true risk less its own."""

    gain_lower: Decimal
    gain_upper: Decimal
    differences: Histograms
    """Of the baseline's loss less its own."""
    errors_at_least: LossSum | None = None
    histogram: Histograms | None = None
    """With groups, its total in each."""
    examples: int | None = None
    """At any time, on how many of the first examples it was scored. `errors` is over those."""

    @property
    def verdict(self) -> Literal["better", "worse", "undecided"]:
        """What the interval shows of it, beside the baseline."""
        if self.gain_lower > 0:
            return "better"
        return "worse" if self.gain_upper < 0 else "undecided"

    def all_histograms(self) -> list[Histograms]:
        return [*super().all_histograms(), self.differences]

    def check_well_formed(self, certificate: Envelope) -> None:
        super().check_well_formed(certificate)
        name = quoted(self.name)
        validation.total(f"gain_lower of {name}", self.gain_lower, -1, 1)
        validation.total(f"gain_upper of {name}", self.gain_upper, -1, 1)
        described = f"the differences of {name}"
        check_histograms(self.differences, described, certificate, Difference)


class Witness(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The upper bounds that one gain's interval is drawn from. The kernel tests each."""

    gain: UpperBound = TRIVIAL
    """On (1 + gain) / 2."""
    loss: UpperBound = TRIVIAL
    """On (1 - gain) / 2."""


class Certificate(Envelope, frozen=True):
    """Differences from a baseline, and the gains claimed from them."""

    baseline: Baseline
    candidates: tuple[Candidate, ...]
    """The others, in the input's order."""
    witness: tuple[Witness, ...] | None = None
    """For each candidate. It spares `verify` a search."""

    def check_well_formed(self) -> None:
        """Refuse a certificate that is not well formed."""
        super().check_well_formed()
        if self.method != "exact+paired" or self.robust or self.tried < 2 or not self.candidates:
            raise InputError(
                "a comparison needs the method exact+paired, plain losses and two candidates"
            )
        check_names((self.baseline, *self.candidates), self)
        for each in self.witness or ():
            each.gain.check("a witness's gain")
            each.loss.check("a witness's loss")
