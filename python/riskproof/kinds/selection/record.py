"""The counts and claims of a selection, and when they are well formed."""

from decimal import Decimal
from typing import TypeAlias

import msgspec

from riskproof.bounds.statistics import Difference
from riskproof.bounds.witnesses import TRIVIAL, UpperBound
from riskproof.common import validation
from riskproof.common.validation import LossSum
from riskproof.common.versions import format_of
from riskproof.errors import InputError
from riskproof.kinds.counts import Counted, check_histograms, check_names
from riskproof.messages.text import quoted
from riskproof.results.envelope import Envelope
from riskproof.samplings import sampling_of
from riskproof.samplings.sample import Histograms

Moments: TypeAlias = tuple[Decimal, Decimal, Decimal]


class Candidate(Counted, frozen=True):
    """One candidate: its errors on the examples, and bounds on its true risk.

    Attributes:
        name: What it is called in the input.
        errors: How many examples it got wrong, or the sum of its losses.
        lower: Its true risk is at least this, on the loss scale from 0 to 1.
        upper: Its true risk is at most this.
    """

    lower: Decimal
    upper: Decimal
    errors_at_least: LossSum | None = None
    disagreements: int | None = None
    """On how many examples exactly one of it and the selected candidate is wrong."""
    moments: Moments | None = None
    """Upper bounds on the sums of D², D³ and D⁴; D is the selected one's loss less its own.
    Only format 1 has them."""
    histogram: Histograms | None = None
    """Of its losses. Without one, an exact method takes them all to be 0 or 1."""
    differences: Histograms | None = None
    """Of the selected candidate's loss less its own."""
    examples: int | None = None
    """At any time, on how many of the first examples it was scored. `errors` is over those."""

    def all_histograms(self) -> list[Histograms]:
        return [each for each in (self.histogram, self.differences) if each is not None]

    def with_interval(self, lower: Decimal, upper: Decimal) -> "Candidate":
        """The same counts with these bounds."""
        return msgspec.structs.replace(self, lower=lower, upper=upper)

    def check_well_formed(self, certificate: Envelope) -> None:
        """Refuse numbers that are out of range, or that the method has no use for."""
        name = quoted(self.name)
        method = certificate.method
        examples = certificate.examples
        super().check_well_formed(certificate)
        validation.proportion(f"the lower bound of {name}", self.lower)
        validation.proportion(f"the upper bound of {name}", self.upper)
        self.check_losses(certificate)
        if self.histogram is not None and (not method.startswith("exact") or certificate.robust):
            raise InputError("only the exact methods have histograms, and not of robust losses")
        if self.differences is not None:
            described = f"the differences of {name}"
            check_histograms(self.differences, described, certificate, Difference)
            if method != "exact+paired" or self.disagreements is not None or certificate.robust:
                raise InputError("only exact+paired has differences, in place of disagreements")
        if self.disagreements is not None:
            validation.whole(f"the disagreements of {name}", self.disagreements, 0, examples)
            if method != "exact+paired":
                raise InputError("only the method exact+paired has disagreements")
        if self.moments is not None:
            for moment, least in zip(self.moments, (0, -examples, 0), strict=True):
                validation.total(f"the moments of {name}", moment, least, examples)
            if method != "kl+paired":
                raise InputError("only the method kl+paired has moments")


class Witness(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The upper bounds that one candidate's claims are drawn from. The kernel tests each."""

    risk: UpperBound = TRIVIAL
    success: UpperBound = TRIVIAL
    """On one less its risk."""
    lead: UpperBound = TRIVIAL
    """On (1 + lead) / 2, where its lead is the selected candidate's risk less its own."""
    unlisted: UpperBound = TRIVIAL
    """If it is listed alone: on the success of any other that did no better."""
    groups: tuple["Witness", ...] = ()
    """With groups, the selected candidate's bounds in each."""

    def check_well_formed(self) -> None:
        """Refuse bounds whose numbers are out of range."""
        for field in ("risk", "success", "lead", "unlisted"):
            getattr(self, field).check(f"a witness's {field}")
        for group in self.groups:
            group.check_well_formed()


class Group(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Bounds on the selected candidate's true risk in one group."""

    name: str
    lower: Decimal
    upper: Decimal


class Certificate(Envelope, frozen=True):
    """Error counts and the bounds claimed from them. `riskproof.verify` says if they follow."""

    eta: Decimal
    selected: str
    excess_risk: Decimal
    contenders: tuple[str, ...]
    candidates: tuple[Candidate, ...]
    groups: tuple[Group, ...] = ()
    witness: tuple[Witness, ...] | None = None
    """For each candidate. It spares `verify` a search."""

    def check_well_formed(self) -> None:
        """Refuse a certificate that is not well formed."""
        super().check_well_formed()
        validation.proportion("eta", self.eta)
        validation.proportion("excess_risk", self.excess_risk)
        if self.paired and self.tried < 2:
            raise InputError(f"the method {self.method} needs tried to be at least 2")
        names = check_names(self.candidates, self)
        self._check_groups()
        for name in (self.selected, *self.contenders):
            if name not in names:
                raise InputError(f"{quoted(name)} is not one of the candidates")
        if len(set(self.contenders)) < len(self.contenders):
            raise InputError("a contender is listed twice")
        self._check_summaries()
        for each in self.witness or ():
            each.check_well_formed()
        if self.robust and self.robust.upper_only:
            self._check_from_above(self.robust.upper_only)

    def _check_summaries(self) -> None:
        """Refuse histograms and disagreements that do not go together, or with the format."""
        graded = {c.name for c in self.candidates if c.histogram}
        counts = {c.name for c in self.candidates if c.disagreements is not None}
        if counts and graded & {self.selected, *counts}:
            raise InputError("disagreements are only for two candidates that have no histogram")
        if counts and self.ragged:
            raise InputError("disagreements are only for candidates that have the same examples")
        has_differences = any(c.differences for c in self.candidates)
        if not format_of(self.format).has_histograms and (
            self.witness or graded or has_differences
        ):
            raise InputError("format 1 has no witness, histogram or differences")

    def _check_groups(self) -> None:
        """Refuse groups that are not the sampling's, or whose bounds are out of range."""
        due = [stratum.name for stratum in sampling_of(self).groups]
        if [group.name for group in self.groups] != due:
            raise InputError("the groups must be the layers of that sampling, in their order")
        for group in self.groups:
            validation.proportion(f"the lower bound in {quoted(group.name)}", group.lower)
            validation.proportion(f"the upper bound in {quoted(group.name)}", group.upper)

    def _check_from_above(self, upper_only: tuple[str, ...]) -> None:
        """Refuse claims that an upper bound on errors cannot give."""
        lower = {candidate.name: candidate.lower for candidate in self.candidates}
        for name in upper_only:
            if lower.get(name) != 0:
                raise InputError(
                    f"{quoted(name)} is upper_only, so it must be a candidate with lower bound 0"
                )
        if len(self.contenders) < len(lower) or self.excess_risk < self.winner.upper:
            raise InputError(
                "with an upper_only candidate, every candidate must be a contender, and "
                "excess_risk must be at least the selected candidate's upper bound"
            )

    @property
    def paired(self) -> bool:
        """Whether half of δ goes to comparing the candidates in pairs."""
        return self.method.endswith("paired")

    @property
    def complete(self) -> bool:
        """Whether it was settled before the results were seen that all tried would be listed."""
        excluding = self.reading is not None and self.reading.missing == "exclude"
        if excluding and format_of(self.format).excluding_is_incomplete:
            return False
        return self.tried <= len(self.candidates)

    @property
    def ragged(self) -> bool:
        """Whether some candidate lacks the last few examples."""
        return any(c.examples not in (None, self.examples) for c in self.candidates)

    @property
    def evaluations(self) -> int:
        """How many results it rests on: one for each candidate and example that it has."""
        return sum(c.examples or self.examples for c in self.candidates)

    @property
    def worst_group(self) -> Group | None:
        """The group in which the selected candidate's upper bound is highest."""
        return max(self.groups, key=lambda group: group.upper, default=None)

    @property
    def covers_unlisted(self) -> bool:
        """Whether the gap of a candidate listed alone covers the others that did no better."""
        return len(self.candidates) == 1 and self.tried > 1 and sampling_of(self).is_plain

    @property
    def winner(self) -> Candidate:
        """The selected candidate."""
        return next(c for c in self.candidates if c.name == self.selected)
