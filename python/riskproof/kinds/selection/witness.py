"""Searching for the limits that a certificate's digests support."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nsmallest

from msgspec.structs import replace

from riskproof.bounds.digests import Digest
from riskproof.bounds.rounding import ONE, units
from riskproof.bounds.witnesses import TRIVIAL, Hoeffding, Kl, Limit, Share, Trivial, WorstCase
from riskproof.kinds.kernel import Budget, are_quick, steps
from riskproof.kinds.selection.claims import Claims
from riskproof.kinds.selection.evidence import Evidence
from riskproof.kinds.selection.record import Candidate, Certificate, Limits

RUNNERS_UP = 9
"""So many have histograms as fine as the winner's."""


def intervals(evidence: Evidence, margins: int) -> list[Limits]:
    """The limits that come from each candidate's own losses."""
    candidates = evidence.certificate.candidates
    losses = list(map(evidence.losses, candidates))
    lone = [digest] if (digest := evidence.unlisted()) else []
    digests = [*losses, *(digest.mirror() for digest in (*losses, *lone))]
    found = evidence.sampling.test.limits(digests, evidence.level, margins, evidence.depth)
    unlisted = found[-1] if lone else TRIVIAL
    groups = tuple(
        replace(intervals(Evidence(alone), margins)[0], unlisted=TRIVIAL)
        for alone in evidence.groups()
    )
    return [
        Limits(risk, success, unlisted=unlisted, groups=groups if c is evidence.winner else ())
        for c, risk, success in zip(candidates, found, found[len(losses) :], strict=False)
    ]


def leads(evidence: Evidence, digests: Mapping[int, Digest], margins: int) -> dict[int, Limit]:
    """The quick limits on some rivals' leads."""
    level, depth = evidence.pair_level, evidence.depth
    found = evidence.sampling.test.limits(list(digests.values()), level, margins, depth)
    return dict(zip(digests, found, strict=True))


def rivals(certificate: Certificate, witness: Sequence[Limits]) -> dict[int, int]:
    """The possible lead of each contender other than the selected one, from the greatest."""
    found = Claims(certificate, witness).leads
    others = (p for p in found if certificate.candidates[p].name != certificate.selected)
    return {p: found[p] for p in sorted(others, key=found.__getitem__, reverse=True)}


def with_leads(evidence: Evidence, witness: Sequence[Limits], margins: int) -> tuple[Limits, ...]:
    """Add the comparisons, and make limits exact while the kernel has time: first the winner's
    interval, then the leads that decide the gap, then the intervals of the runners-up."""
    candidates, witness = evidence.certificate.candidates, list(witness)
    budget, winner = Budget(evidence.sampling.test, margins), candidates.index(evidence.winner)
    witness[winner] = _exact_interval(evidence, winner, witness[winner], budget)
    if evidence.certificate.paired:
        _add_leads(evidence, witness, margins, budget)
    graded = (p for p, c in enumerate(candidates) if c.histogram is not None and p != winner)
    for position in nsmallest(RUNNERS_UP, graded, key=lambda p: witness[p].risk.bound):
        witness[position] = _exact_interval(evidence, position, witness[position], budget)
    return tuple(witness)


def _exact_interval(evidence: Evidence, position: int, limits: Limits, budget: Budget) -> Limits:
    losses = evidence.losses(evidence.certificate.candidates[position])
    return replace(
        limits,
        risk=budget.tightened(losses, limits.risk, evidence.level),
        success=budget.tightened(losses.mirror(), limits.success, evidence.level),
    )


def _add_leads(evidence: Evidence, witness: list[Limits], margins: int, budget: Budget) -> None:
    certificate = evidence.certificate
    known = {
        position: digest
        for position in rivals(certificate, witness)
        if (digest := evidence.versus(certificate.candidates[position]))
    }
    for position, limit in leads(evidence, known, margins).items():
        witness[position] = replace(witness[position], lead=limit)
    gap = 0
    for position, quick in rivals(certificate, witness).items():
        if quick <= gap:
            break
        limit = witness[position].lead
        if digest := known.get(position):
            limit = budget.tightened(digest, limit, evidence.pair_level)
            witness[position] = replace(witness[position], lead=limit)
        gap = max(gap, min(quick, 2 * units(limit) - ONE))


def searched(certificate: Certificate) -> Certificate:
    """The same claims with a new witness."""
    evidence = Evidence(certificate)
    if any(evidence.impossibilities()):
        nothing = Limits(groups=(Limits(),) * len(certificate.groups))
        return replace(certificate, witness=(nothing,) * len(certificate.candidates))
    return replace(certificate, witness=with_leads(evidence, intervals(evidence, 1), 1))


def _follows_method(method: str, witness: Sequence[Limits]) -> bool:
    """Whether no limit rests on a sharper test than the method names. Lean would accept it."""
    allowed = {"hoeffding": (Trivial, Hoeffding), "kl": (Trivial, Hoeffding, Kl)}.get(method)
    used = (limit for each in witness for limit in (each.risk, each.success, each.unlisted))
    return allowed is None or all(isinstance(limit, allowed) for limit in used)


def is_witnessed(certificate: Certificate) -> bool:
    """Whether it has limits for every candidate and group, and the kernel can soon test them."""
    candidates, witness = certificate.candidates, certificate.witness or ()
    if len(witness) != len(candidates) or not _follows_method(certificate.method, witness):
        return False
    evidence = Evidence(certificate)
    pairs = zip(candidates, witness, strict=True)
    grouped = len(witness[candidates.index(evidence.winner)].groups) == len(certificate.groups)
    counts = [count for c, limits in pairs for count in _steps(evidence, c, limits)]
    return grouped and are_quick(counts) and _are_cheap(witness)


def _steps(evidence: Evidence, candidate: Candidate, limits: Limits) -> Iterator[int]:
    """Those of each exact test of a candidate."""
    yield steps(evidence.versus(candidate), limits.lead)
    if isinstance(limits.risk, WorstCase | Share):
        yield steps(evidence.losses(candidate), limits.risk)
    if isinstance(limits.success, WorstCase | Share):
        yield steps(evidence.losses(candidate).mirror(), limits.success)


def _are_cheap(witness: Sequence[Limits]) -> bool:
    """Whether no exact test is used in a group or on the unlisted, where none is searched for."""
    grouped = [group for limits in witness for group in limits.groups]
    used = [limit for each in grouped for limit in (each.risk, each.success, each.lead)]
    used += [each.unlisted for each in (*witness, *grouped)]
    return not any(isinstance(limit, WorstCase) for limit in used)
