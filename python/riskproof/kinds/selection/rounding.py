"""Rounding a `Support` outward into a certificate's claims, and comparing claims with one."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from riskproof.certificate import FORMAT
from riskproof.kinds.selection.evidence import Plan, exact, possible
from riskproof.kinds.selection.record import Candidate, Certificate
from riskproof.kinds.selection.support import ONE, PLACES, Support, decimal
from riskproof.limits import Total
from riskproof.reading import Reading
from riskproof.text import counted, quoted


def select(errors: Sequence[Total], examples: int, eta: Decimal) -> int:
    """The position of the first candidate whose error rate is within η of the lowest."""
    tolerated = exact(min(errors)) + Fraction(eta) * examples
    return next(position for position, total in enumerate(errors) if exact(total) <= tolerated)


class _Rounding:
    """To five significant digits of the least half-width, and never fewer than six places."""

    def __init__(self, support: Support) -> None:
        narrowest = min(map(int.__sub__, support.upper, support.lower)) // 2
        if support.plan.method == "hoeffding":
            narrowest = support.radius()
        self._places = max(6, PLACES + 5 - len(str(narrowest)))
        self._step = 10 ** (PLACES - self._places)

    def down(self, units: int) -> Decimal:
        return decimal(units // self._step, self._places)

    def up(self, units: int) -> Decimal:
        return decimal(-(-units // self._step), self._places)


def _excess_risk(support: Support, eta: Decimal) -> int:
    """Hoeffding's method claims the theorem's 2a + η, or more if the totals are inexact."""
    if support.plan.method != "hoeffding":
        return support.excess_risk
    return max(support.excess_risk, min(2 * support.radius() + math.ceil(Fraction(eta) * ONE), ONE))


def certificate(
    plan: Plan, counts: Sequence[Candidate], selected: int, eta: Decimal, reading: Reading | None
) -> Certificate:
    """The strongest claims about these counts."""
    support = Support(plan, counts, selected, margins=2)
    rounded = _Rounding(support)
    return Certificate(
        format=FORMAT,
        method=plan.method,
        examples=plan.examples,
        tried=plan.tried,
        delta=plan.delta,
        eta=eta,
        selected=counts[selected].name,
        excess_risk=rounded.up(_excess_risk(support, eta)),
        contenders=tuple(counts[position].name for position in support.gaps),
        candidates=tuple(
            c.with_interval(rounded.down(lower), rounded.up(upper))
            for c, lower, upper in zip(counts, support.lower, support.upper, strict=True)
        ),
        reading=reading,
    )


def plan_of(certificate: Certificate) -> Plan:
    """A certificate's plan."""
    listed = len(certificate.candidates)
    return Plan(
        certificate.method, certificate.examples, certificate.tried, certificate.delta, listed
    )


def support_of(certificate: Certificate) -> Support:
    """What a certificate's counts support. None of its bounds is consulted."""
    selected = certificate.candidates.index(certificate.winner)
    return Support(plan_of(certificate), certificate.candidates, selected, margins=1)


def overclaims(certificate: Certificate) -> Iterator[str]:
    """Describe each claim that is stronger than the certificate's counts support."""
    candidates, winner = certificate.candidates, certificate.winner
    if certificate.tried < len(candidates):
        yield f"tried is {certificate.tried}, but it lists {counted(len(candidates), 'candidate')}"
    due = candidates[select([c.errors for c in candidates], certificate.examples, certificate.eta)]
    if due is not winner:
        yield (
            f"the selected candidate is {quoted(winner.name)}, "
            f"but the counts select {quoted(due.name)}"
        )
    support = support_of(certificate)
    rounded = _Rounding(support)
    for candidate, lower, upper in zip(candidates, support.lower, support.upper, strict=True):
        name = quoted(candidate.name)
        if candidate.upper < decimal(upper, PLACES):
            yield _too_strong(f"the upper bound of {name}", candidate.upper, rounded.up(upper))
        if candidate.lower > decimal(lower, PLACES):
            yield _too_strong(f"the lower bound of {name}", candidate.lower, rounded.down(lower))
        if not possible(winner, candidate, certificate.examples):
            summary = "moments" if candidate.moments else "disagreements"
            yield f"the {summary} of {name} do not fit its errors and the selected one's"
    if certificate.excess_risk < decimal(excess := _excess_risk(support, certificate.eta), PLACES):
        yield _too_strong("the excess risk", certificate.excess_risk, rounded.up(excess))
    listed = set(certificate.contenders)
    for name in (candidates[position].name for position in support.gaps):
        if name not in listed:
            yield f"the contenders leave out {quoted(name)}, which the counts do not rule out"


def _too_strong(claim: str, claimed: Decimal, supported: Decimal) -> str:
    return f"{claim} is {claimed:f}, but the counts support only {supported:f}"
