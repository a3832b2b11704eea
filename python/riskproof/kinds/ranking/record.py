"""The counts and claims of a ranking, and when they are well formed."""

import msgspec

from riskproof import limits
from riskproof.bounds.statistics import Difference
from riskproof.bounds.witnesses import TRIVIAL, Limit
from riskproof.certificate import Envelope
from riskproof.errors import InputError
from riskproof.kinds.counts import Counted, check_histograms, check_names
from riskproof.limits import LossSum
from riskproof.samplings.sample import Histograms
from riskproof.text import quoted

MAX_PAIRED = 100
"""With more candidates tried, ranks come from intervals: pairs would take the kernel too long."""


class Win(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The counts that put a candidate ahead of a rival."""

    rival: str
    differences: Histograms
    """Of the candidate's loss less the rival's."""


class Candidate(Counted, frozen=True):
    """One candidate, and the ranks that it can have by true risk. Rank 1 is the best."""

    best_rank: int
    worst_rank: int
    errors_at_least: LossSum | None = None
    histogram: Histograms | None = None
    """Of its losses. Without one, ranks by intervals take them all to be 0 or 1."""
    wins: tuple[Win, ...] = ()
    examples: int | None = None
    """At any time, on how many of the first examples it was scored. `errors` is over those."""

    def all_histograms(self) -> list[Histograms]:
        return [*super().all_histograms(), *(win.differences for win in self.wins)]

    def check_well_formed(self, certificate: Envelope) -> None:
        super().check_well_formed(certificate)
        name = quoted(self.name)
        limits.whole(f"best_rank of {name}", self.best_rank, 1, limits.MAX_CANDIDATES)
        limits.whole(f"worst_rank of {name}", self.worst_rank, 1, limits.MAX_CANDIDATES)
        if certificate.method == "exact":
            self.check_losses(certificate)
        for win in self.wins:
            described = f"the differences of {name}"
            check_histograms(win.differences, described, certificate, Difference)


class Tested(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A limit on (1 + difference) / 2, at the level δ / `shares`. At most 1/2 confirms a win."""

    shares: int
    limit: Limit


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The upper limits that one candidate's ranks are drawn from. The kernel tests each."""

    risk: Limit = TRIVIAL
    success: Limit = TRIVIAL
    """On one less its risk."""
    wins: tuple[Tested, ...] = ()


class Certificate(Envelope, frozen=True):
    """Error counts, and the ranks claimed from them."""

    candidates: tuple[Candidate, ...]
    witness: tuple[Limits, ...] | None = None
    """For each candidate. It spares `verify` a search."""

    @property
    def paired(self) -> bool:
        """Whether δ goes to the pairs, and not to intervals."""
        return self.method == "exact+paired"

    def check_well_formed(self) -> None:
        """Refuse a certificate that is not well formed."""
        super().check_well_formed()
        if not self.method.startswith("exact") or self.robust:
            raise InputError("a ranking needs an exact method and plain losses")
        if self.paired:
            limits.whole("tried, for ranks by pairs,", self.tried, 2, MAX_PAIRED)
        names = check_names(self.candidates, self)
        for candidate in self.candidates:
            rivals = {win.rival for win in candidate.wins} & (names - {candidate.name})
            if len(rivals) < len(candidate.wins) or (rivals and not self.paired):
                raise InputError(
                    f"the wins of {quoted(candidate.name)} must be over different other "
                    "candidates, and only the method exact+paired has any"
                )
        for each in self.witness or ():
            each.risk.check("a witness's risk")
            each.success.check("a witness's success")
            for tested in each.wins:
                limits.whole("a witness's shares", tested.shares, 1, MAX_PAIRED**2)
                tested.limit.check("a witness's win")
