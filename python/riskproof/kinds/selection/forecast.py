"""An estimate, which no theorem backs, of the examples that would halve a certificate's gap."""

from dataclasses import replace

from msgspec.structs import replace as changed

from riskproof.kinds.selection.record import Candidate, Certificate
from riskproof.kinds.selection.rounding import plan_of
from riskproof.kinds.selection.support import Support

FACTORS = (2, 3, 4, 5, 6, 8, 12, 16, 32, 64)
LEADERS = 50


def examples_to_halve_gap(certificate: Certificate) -> int | None:
    """The first multiple of the examples that does it, if every observed rate stayed the same."""
    if certificate.robust and certificate.robust.upper_only:
        return None
    contenders = set(certificate.contenders) - {certificate.selected}
    rivals = sorted((c for c in certificate.candidates if c.name in contenders), key=_errors)
    leaders, plan = [certificate.winner, *rivals[:LEADERS]], plan_of(certificate)

    def gap(factor: int) -> int:
        larger = replace(plan, examples=plan.examples * factor)
        return Support(larger, [_scaled(c, factor) for c in leaders], 0, margins=1).excess_risk

    if not rivals or not (now := gap(1)):
        return None
    return next((plan.examples * factor for factor in FACTORS if 2 * gap(factor) <= now), None)


def _errors(candidate: Candidate) -> float:
    return float(candidate.errors)


def _scaled(c: Candidate, factor: int) -> Candidate:
    return changed(
        c,
        errors=c.errors * factor,
        errors_at_least=c.errors_at_least and c.errors_at_least * factor,
        disagreements=c.disagreements and c.disagreements * factor,
        moments=c.moments and tuple(moment * factor for moment in c.moments),
    )
