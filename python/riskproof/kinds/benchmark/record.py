"""The counts and the claim of a race on a benchmark, and when they are well formed."""

from decimal import Decimal
from typing import ClassVar

import msgspec

from riskproof import limits
from riskproof.certificate import Envelope
from riskproof.errors import InputError
from riskproof.limits import BILLION, ROUNDS, LossSum
from riskproof.text import quoted

MAX_BINS = 64
NOT_ITS_LOG = "a race on a benchmark is recounted from its own log, and this is not one"


class Candidate(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What the race saw of one candidate. A difference is the selected one's loss less its own."""

    name: str
    evaluations: int
    """On how many examples it was evaluated."""
    examples: int
    """How many of those are the first in the race's order, and so a random sample."""
    errors: LossSum
    """Its total loss on that sample, with any unknown result at its worst."""
    lead: LossSum
    """The most that the differences can sum to on the whole benchmark, whatever was not seen."""
    round: int | None = None
    """The last round by which both were evaluated on every example, if there is one."""
    bins: tuple[tuple[int, int, int, int], ...] = ()
    """A histogram of the differences on those examples, rounded up to billionths."""

    @property
    def shared(self) -> int:
        """How many examples its bins count."""
        return sum(count for _, _, count, _ in self.bins)

    def check_well_formed(self, benchmark: int) -> None:
        """Refuse numbers that are out of range, on a benchmark of so many examples."""
        name = quoted(self.name)
        limits.whole(f"the evaluations of {name}", self.evaluations, 1, benchmark)
        limits.whole(f"the examples of {name}", self.examples, 1, self.evaluations)
        limits.total(f"the errors of {name}", self.errors, 0, self.examples)
        limits.total(f"the lead of {name}", self.lead, -benchmark, benchmark)
        if (self.round is None) != (not self.bins):
            raise InputError(f"{name} must have both a round and bins, or neither")
        if self.round is not None:
            limits.whole(f"the round of {name}", self.round, 0, ROUNDS - 1)
        limits.whole(f"the number of bins of {name}", len(self.bins), 0, MAX_BINS)
        for low, high, count, total in self.bins:
            is_ordered = -BILLION <= low <= high <= BILLION
            if not (is_ordered and count > 0 and count * low <= total <= count * high):
                raise InputError(f"the differences of {name} have a bin that no values can fill")
        if self.shared > self.examples:
            raise InputError(f"{name} has more differences than examples")


class Certificate(Envelope, frozen=True):
    """What a race on a benchmark saw, and the gap that it claims."""

    seed: int
    """It gave each example its round."""
    selected: str
    excess_risk: Decimal
    """The most by which its mean loss on the whole benchmark is above the least."""
    candidates: tuple[Candidate, ...]
    """In the order in which they were entered."""

    ABOUT_A_BENCHMARK: ClassVar[bool] = True

    @property
    def winner(self) -> Candidate:
        """The selected candidate."""
        return next(candidate for candidate in self.candidates if candidate.name == self.selected)

    @property
    def evaluations(self) -> int:
        """How many results the race used."""
        return sum(candidate.evaluations for candidate in self.candidates)

    def check_well_formed(self) -> None:
        """Refuse a certificate that is not well formed."""
        super().check_well_formed()
        if self.method != "exact+paired" or self.tried != len(self.candidates):
            raise InputError("a benchmark needs the method exact+paired, and lists all it tried")
        limits.candidates(len(self.candidates))
        limits.whole("the seed", self.seed, 0, limits.MAX_SEED)
        limits.proportion("excess_risk", self.excess_risk)
        names = {candidate.name for candidate in self.candidates}
        if len(names) < len(self.candidates) or self.selected not in names:
            raise InputError("the candidates must have different names, and one must be selected")
        for candidate in self.candidates:
            candidate.check_well_formed(self.examples)
        if self.winner.lead != 0 or self.winner.bins:
            raise InputError("the selected candidate cannot differ from itself")
