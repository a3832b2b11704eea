"""From bounds to claims, and naming any claim that the bounds do not give.

Nothing here searches. It is the exact arithmetic of `checkClaims` in
`Formal/Certificate/Selection/Checker.lean`, on whole units of the bounds' last place.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from riskproof.bounds.rounding import ONE, Rounding, decimal, units
from riskproof.bounds.summaries import Rational
from riskproof.kinds.counts import too_strong
from riskproof.kinds.selection.premises import Premises
from riskproof.kinds.selection.record import Certificate, Witness
from riskproof.messages.text import counted, quoted


def select(totals: Sequence[Rational], weight: int, eta: Decimal) -> int:
    """The position of the first candidate whose mean loss is within η of the lowest."""
    tolerated = min(totals) + (Fraction(eta) * weight if eta else 0)
    return next(position for position, total in enumerate(totals) if total <= tolerated)


class Claims:
    """The strongest claims that a witness gives, before they are rounded."""

    def __init__(self, certificate: Certificate, witness: Sequence[Witness]) -> None:
        self.upper = [units(each.risk) for each in witness]
        self.lower = [ONE - units(each.success) for each in witness]
        selected = certificate.candidates.index(certificate.winner)
        best = min(self.upper)
        self.leads: dict[int, int] = {}
        """For each contender, by how much it could beat the selected candidate."""
        for position, lower in enumerate(self.lower):
            if lower > best:
                continue
            lead = 2 * units(witness[position].lead) - ONE if certificate.paired else ONE
            if position == selected:
                self.leads[position] = 0
            elif lead > 0:
                self.leads[position] = min(self.upper[selected] - lower, lead)
        self.excess_risk = max([0, *self.leads.values()])
        if certificate.covers_unlisted:
            unlisted = self.upper[0] + units(witness[0].unlisted) - ONE
            self.excess_risk = max(self.excess_risk, unlisted)

    def rounding(self) -> Rounding:
        """The rounding that suits the narrowest interval."""
        widths = (upper - lower for lower, upper in zip(self.lower, self.upper, strict=True))
        return Rounding(max(min(widths) // 2, 1))


def faults(certificate: Certificate) -> Iterator[str]:
    """Describe what is wrong with a certificate whatever its bounds."""
    candidates = certificate.candidates
    winner = certificate.winner
    if certificate.tried < len(candidates):
        yield f"tried is {certificate.tried}, but it lists {counted(len(candidates), 'candidate')}"
    premises = Premises(certificate)
    totals = [premises.total(candidate).most for candidate in candidates]
    due = candidates[select(totals, premises.sampling.weight, certificate.eta)]
    if due is not winner:
        yield (
            f"the selected candidate is {quoted(winner.name)}, "
            f"but the counts select {quoted(due.name)}"
        )
    yield from premises.impossibilities()


def overclaims(certificate: Certificate) -> Iterator[str]:
    """Describe each claim that is stronger than the certificate's witness gives."""
    assert certificate.witness is not None
    yield from faults(certificate)
    claims = Claims(certificate, certificate.witness)
    rounded = claims.rounding()
    for candidate, lower, upper in zip(
        certificate.candidates, claims.lower, claims.upper, strict=True
    ):
        name = quoted(candidate.name)
        if candidate.upper < decimal(upper):
            yield too_strong(f"the upper bound of {name}", candidate.upper, rounded.up(upper))
        if candidate.lower > decimal(lower):
            yield too_strong(f"the lower bound of {name}", candidate.lower, rounded.down(lower))
    if certificate.excess_risk < decimal(claims.excess_risk):
        yield too_strong("the excess risk", certificate.excess_risk, rounded.up(claims.excess_risk))
    listed = set(certificate.contenders)
    for position in claims.leads:
        name = certificate.candidates[position].name
        if name not in listed:
            yield f"the contenders leave out {quoted(name)}, which the counts do not rule out"
    for group, alone in zip(certificate.groups, Premises(certificate).groups(), strict=True):
        for failure in overclaims(alone):
            yield f"in the group {quoted(group.name)}, {failure}"
