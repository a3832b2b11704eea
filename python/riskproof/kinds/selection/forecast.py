"""Estimates, which no theorem backs, of the examples that would narrow a selection's gap."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from riskproof.kinds.missing import Unknown
from riskproof.kinds.selection.record import Candidate, Certificate
from riskproof.kinds.shown import scored_on
from riskproof.results.reports.outlook import examples_to_clear
from riskproof.samplings import sampling_of

MOST_TIMES = 64
NEGLIGIBLE = 0.001
"""A gap of a tenth of a point is not worth halving."""


class Lead(NamedTuple):
    """The selected candidate's risk less a rival's."""

    observed: Fraction
    """With any unknown results in the rival's favour."""
    most: Fraction
    """The most that it could be, or `observed` if no bound was sought. It is not a claim."""


class Leads:
    """How far each candidate is ahead of the selected one."""

    def __init__(self, certificate: Certificate) -> None:
        self._certificate = certificate
        self._unknown = Unknown(sampling_of(certificate), certificate.candidates)
        self._winner = certificate.winner
        self._contenders = set(certificate.contenders)
        witnesses = zip(certificate.candidates, certificate.witness or (), strict=False)
        self._lead_bounds = {c.name: witness.lead.bound for c, witness in witnesses}

    def of(self, rival: Candidate) -> Lead:
        """A rival's observed lead, and the most that it could be."""
        unknown, winner = self._unknown, self._winner
        if rival is winner:
            return Lead(Fraction(0), Fraction(0))
        if rival.differences is None:
            observed = unknown.risk(winner).most - unknown.risk(rival).least
        else:
            observed = unknown.difference(winner, rival, rival.differences).most
        paired = 2 * Fraction(self._lead_bounds.get(rival.name, 1)) - 1
        if paired >= 1 and rival.name not in self._contenders:
            return Lead(observed, observed)
        unpaired = Fraction(winner.upper) - Fraction(rival.lower)
        most = min(unpaired, paired, Fraction(self._certificate.excess_risk))
        return Lead(observed, max(most, observed))


def examples_to_decide(certificate: Certificate, rivals: Sequence[Candidate]) -> list[float]:
    """For each rival, how many examples would rule out either it or the selected candidate."""
    leads = zip(rivals, map(Leads(certificate).of, rivals), strict=True)
    return [
        examples_to_clear(scored_on(certificate, rival), float(abs(seen)), float(most - seen))
        for rival, (seen, most) in leads
    ]


def examples_to_halve_gap(certificate: Certificate, closest: Candidate) -> float | None:
    """About how many examples would halve the gap, or None if that is not worth saying.

    That is if every observed rate stays the same, and margins shrink as 1/√m. `closest` is the
    contender that did best, other than the selected one.
    """
    gap = float(certificate.excess_risk)
    if not NEGLIGIBLE < gap < 1 or (certificate.robust and certificate.robust.upper_only):
        return None
    lead = float(Leads(certificate).of(closest).observed)
    times = ((gap - lead) / (gap / 2 - lead)) ** 2 if 2 * lead < gap else MOST_TIMES
    return certificate.examples * times if times < MOST_TIMES else None
