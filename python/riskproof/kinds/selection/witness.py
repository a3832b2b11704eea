"""Searching for the bounds that a certificate's summaries support."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nsmallest

from msgspec.structs import replace

from riskproof.bounds.rounding import ONE, units
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.witnesses import TRIVIAL, Hoeffding, Kl, Share, Trivial, UpperBound, WorstCase
from riskproof.kinds.kernel import Budget, are_quick, steps
from riskproof.kinds.selection.claims import Claims
from riskproof.kinds.selection.premises import Premises
from riskproof.kinds.selection.record import Candidate, Certificate, Witness

RUNNERS_UP = 9
"""So many have histograms as fine as the winner's."""


def intervals(premises: Premises, margins: int) -> list[Witness]:
    """The bounds that come from each candidate's own losses."""
    candidates = premises.certificate.candidates
    losses = list(map(premises.losses, candidates))
    of_unlisted = premises.unlisted()
    lone = [of_unlisted] if of_unlisted else []
    summaries = [*losses, *(summary.mirror() for summary in (*losses, *lone))]
    found = premises.sampling.test.upper_bounds(
        summaries, premises.log_inv_alpha, margins, premises.depth
    )
    unlisted = found[-1] if lone else TRIVIAL
    groups = tuple(
        replace(intervals(Premises(alone), margins)[0], unlisted=TRIVIAL)
        for alone in premises.groups()
    )
    return [
        Witness(risk, success, unlisted=unlisted, groups=groups if c is premises.winner else ())
        for c, risk, success in zip(candidates, found, found[len(losses) :], strict=False)
    ]


def leads(
    premises: Premises, summaries: Mapping[int, StratifiedSummary], margins: int
) -> dict[int, UpperBound]:
    """The quick bounds on some rivals' leads."""
    found = premises.sampling.test.upper_bounds(
        list(summaries.values()), premises.pair_log_inv_alpha, margins, premises.depth
    )
    return dict(zip(summaries, found, strict=True))


def rivals(certificate: Certificate, witness: Sequence[Witness]) -> dict[int, int]:
    """The possible lead of each contender other than the selected one, from the greatest."""
    found = Claims(certificate, witness).leads
    others = (p for p in found if certificate.candidates[p].name != certificate.selected)
    return {p: found[p] for p in sorted(others, key=lambda p: found[p], reverse=True)}


def with_leads(premises: Premises, witness: Sequence[Witness], margins: int) -> tuple[Witness, ...]:
    """The witness with its comparisons added, and with exact tests where they matter most.

    Bounds are made exact while the kernel has time: first the winner's interval, then the leads
    that decide the gap, then the intervals of the runners-up.
    """
    candidates = premises.certificate.candidates
    witness = list(witness)
    budget = Budget(premises.sampling.test, margins)
    winner = candidates.index(premises.winner)
    witness[winner] = _exact_interval(premises, winner, witness[winner], budget)
    if premises.certificate.paired:
        _add_leads(premises, witness, margins, budget)
    graded = (p for p, c in enumerate(candidates) if c.histogram is not None and p != winner)
    for position in nsmallest(RUNNERS_UP, graded, key=lambda p: witness[p].risk.bound):
        witness[position] = _exact_interval(premises, position, witness[position], budget)
    return tuple(witness)


def _exact_interval(premises: Premises, position: int, witness: Witness, budget: Budget) -> Witness:
    """A candidate's witness, with exact tests of both ends if the budget allows."""
    losses = premises.losses(premises.certificate.candidates[position])
    return replace(
        witness,
        risk=budget.tightened(losses, witness.risk, premises.log_inv_alpha),
        success=budget.tightened(losses.mirror(), witness.success, premises.log_inv_alpha),
    )


def _add_leads(premises: Premises, witness: list[Witness], margins: int, budget: Budget) -> None:
    """Bound each contender's lead in `witness`, and exactly where that narrows the gap."""
    certificate = premises.certificate
    known = {}
    for position in rivals(certificate, witness):
        summary = premises.versus(certificate.candidates[position])
        if summary:
            known[position] = summary
    for position, upper_bound in leads(premises, known, margins).items():
        witness[position] = replace(witness[position], lead=upper_bound)
    gap = 0
    for position, quick in rivals(certificate, witness).items():
        if quick <= gap:
            break
        upper_bound = witness[position].lead
        summary = known.get(position)
        if summary:
            upper_bound = budget.tightened(summary, upper_bound, premises.pair_log_inv_alpha)
            witness[position] = replace(witness[position], lead=upper_bound)
        gap = max(gap, min(quick, 2 * units(upper_bound) - ONE))


def searched(certificate: Certificate) -> Certificate:
    """The same claims with a new witness."""
    premises = Premises(certificate)
    if any(premises.impossibilities()):
        nothing = Witness(groups=(Witness(),) * len(certificate.groups))
        return replace(certificate, witness=(nothing,) * len(certificate.candidates))
    return replace(certificate, witness=with_leads(premises, intervals(premises, 1), 1))


def _follows_method(method: str, witness: Sequence[Witness]) -> bool:
    """Whether no bound rests on a sharper test than the method names. Lean would accept it."""
    allowed = {"hoeffding": (Trivial, Hoeffding), "kl": (Trivial, Hoeffding, Kl)}.get(method)
    if allowed is None:
        return True
    for each in witness:
        if not all(isinstance(used, allowed) for used in (each.risk, each.success, each.unlisted)):
            return False
    return True


def is_witnessed(certificate: Certificate) -> bool:
    """Whether it has bounds for every candidate and group, and the kernel can soon test them."""
    candidates = certificate.candidates
    witness = certificate.witness or ()
    if len(witness) != len(candidates) or not _follows_method(certificate.method, witness):
        return False
    premises = Premises(certificate)
    pairs = zip(candidates, witness, strict=True)
    grouped = len(witness[candidates.index(premises.winner)].groups) == len(certificate.groups)
    counts = [count for c, each in pairs for count in _steps(premises, c, each)]
    return grouped and are_quick(counts) and _are_cheap(witness)


def _steps(premises: Premises, candidate: Candidate, witness: Witness) -> Iterator[int]:
    """The kernel's steps for each exact test of a candidate."""
    yield steps(premises.versus(candidate), witness.lead)
    if isinstance(witness.risk, WorstCase | Share):
        yield steps(premises.losses(candidate), witness.risk)
    if isinstance(witness.success, WorstCase | Share):
        yield steps(premises.losses(candidate).mirror(), witness.success)


def _are_cheap(witness: Sequence[Witness]) -> bool:
    """Whether no exact test is used in a group or on the unlisted, where none is searched for."""
    grouped = [group for each in witness for group in each.groups]
    used = [upper_bound for each in grouped for upper_bound in (each.risk, each.success, each.lead)]
    used += [each.unlisted for each in (*witness, *grouped)]
    return not any(isinstance(upper_bound, WorstCase) for upper_bound in used)
