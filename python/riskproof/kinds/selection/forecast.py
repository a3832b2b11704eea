"""Estimates, which no theorem backs, of the examples that would narrow a selection's gap."""

from fractions import Fraction
from typing import NamedTuple, TypeAlias

from riskproof.kinds.design import Design
from riskproof.kinds.selection.record import Certificate
from riskproof.kinds.shown import observed_difference, scored_on
from riskproof.reports.outlook import examples_to_clear

MOST_TIMES = 64
NEGLIGIBLE = 0.001
"""A gap of a tenth of a point is not worth halving."""


class Lead(NamedTuple):
    """The selected candidate's risk less a rival's."""

    examples: int
    observed: Fraction
    most: Fraction
    """It may come from the witness, so it is no claim. Where none was sought, it is `observed`."""


Leads: TypeAlias = dict[str, Lead]
"""Each candidate's, by name."""


def leads(certificate: Certificate) -> Leads:
    design, winner = Design(certificate), certificate.winner
    own, upper = design.observed(winner), Fraction(winner.upper)
    witness = certificate.witness or ()
    limits = {c.name: w.lead.bound for c, w in zip(certificate.candidates, witness, strict=False)}
    contenders, found = set(certificate.contenders), {}
    for c in certificate.candidates:
        observed = own - design.observed(c)
        if c.differences is not None:
            observed = observed_difference(design, c.differences)
        paired = 2 * Fraction(limits.get(c.name, 1)) - 1
        most = min(upper - Fraction(c.lower), paired, Fraction(certificate.excess_risk))
        compared = c is not winner and (paired < 1 or c.name in contenders)
        found[c.name] = Lead(
            scored_on(design, c), observed, max(most, observed) if compared else observed
        )
    return found


def _rivals(certificate: Certificate, found: Leads) -> list[Lead]:
    return [found[name] for name in certificate.contenders if name != certificate.selected]


def examples_to_decide(certificate: Certificate, found: Leads) -> list[float]:
    """For each other contender, how many would rule out one of it and the selected candidate."""
    return [
        examples_to_clear(examples, float(abs(observed)), float(most - observed))
        for examples, observed, most in _rivals(certificate, found)
    ]


def examples_to_halve_gap(certificate: Certificate, found: Leads) -> float | None:
    """How many it takes if every observed rate stays the same, and margins shrink as 1/√m."""
    gap = float(certificate.excess_risk)
    if not NEGLIGIBLE < gap < 1 or (certificate.robust and certificate.robust.upper_only):
        return None
    if not (rivals := _rivals(certificate, found)):
        return None
    lead = float(max(rival.observed for rival in rivals))
    times = ((gap - lead) / (gap / 2 - lead)) ** 2 if 2 * lead < gap else MOST_TIMES
    return certificate.examples * times if times < MOST_TIMES else None
