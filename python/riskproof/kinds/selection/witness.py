"""Searching for the limits that a certificate's summaries support.

A certificate is written with two margins. One that has to be searched again gets one, so that it
passes on a machine whose floating point rounds differently.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from riskproof.bounds import search, tails
from riskproof.bounds.rounding import ONE, units
from riskproof.bounds.summaries import Summary, Ternary
from riskproof.bounds.witnesses import MAX_ALL_STEPS, MAX_STEPS, TRIVIAL, Exact, Limit
from riskproof.kinds.selection.claims import Claims
from riskproof.kinds.selection.evidence import Evidence
from riskproof.kinds.selection.record import Certificate, Limits


def depth(evidence: Evidence) -> int:
    """That of every continued fraction in the certificate."""
    return tails.depth(float(min(evidence.level, evidence.pair_level)))


def intervals(evidence: Evidence, margins: int) -> list[Limits]:
    """The limits that come from each candidate's own losses."""
    m, losses = evidence.examples, list(map(evidence.losses, evidence.certificate.candidates))
    lone = [summary] if (summary := evidence.unlisted()) else []
    summaries: list[Summary] = [*losses, *(summary.mirror(m) for summary in (*losses, *lone))]
    if evidence.certificate.method == "hoeffding":
        found = search.hoeffding_limits(summaries, m, evidence.level, margins)
    else:
        found = search.cheap_limits(summaries, m, evidence.level, margins, depth(evidence))
    unlisted = found[-1] if lone else TRIVIAL
    return [
        Limits(risk, success, unlisted=unlisted)
        for risk, success in zip(found[: len(losses)], found[len(losses) :], strict=False)
    ]


def leads(evidence: Evidence, summaries: Mapping[int, Summary], margins: int) -> dict[int, Limit]:
    """The quick limits on some rivals' leads."""
    found = search.cheap_limits(
        list(summaries.values()), evidence.examples, evidence.pair_level, margins, depth(evidence)
    )
    return dict(zip(summaries, found, strict=True))


def rivals(certificate: Certificate, witness: Sequence[Limits]) -> list[int]:
    """The contenders other than the selected one, with the greatest possible lead first."""
    found = Claims(certificate, witness).leads
    others = (p for p in found if certificate.candidates[p].name != certificate.selected)
    return sorted(others, key=found.__getitem__, reverse=True)


def with_leads(evidence: Evidence, witness: Sequence[Limits], margins: int) -> tuple[Limits, ...]:
    """Add the comparisons. Those that decide the gap are exact, while the kernel has time."""
    certificate, witness = evidence.certificate, list(witness)
    if not certificate.paired:
        return tuple(witness)
    known = {
        position: summary
        for position in rivals(certificate, witness)
        if (summary := evidence.versus(certificate.candidates[position]))
    }
    for position, limit in leads(evidence, known, margins).items():
        witness[position] = replace(witness[position], lead=limit)
    quick, gap, steps = Claims(certificate, witness).leads, 0, MAX_ALL_STEPS
    for position in rivals(certificate, witness):
        if quick[position] <= gap:
            break
        limit = witness[position].lead
        if isinstance(summary := known.get(position), Ternary):
            exact = search.exact_limit(summary, evidence.pair_level, margins, min(steps, MAX_STEPS))
            if isinstance(exact, Exact) and exact.bound < limit.bound:
                limit, steps = exact, steps - exact.steps(summary)
        witness[position] = replace(witness[position], lead=limit)
        gap = max(gap, min(quick[position], 2 * units(limit) - ONE))
    return tuple(witness)


def searched(certificate: Certificate) -> Certificate:
    """The same claims with a new witness."""
    evidence = Evidence(certificate)
    if any(evidence.impossibilities()):
        return replace(certificate, witness=(Limits(),) * len(certificate.candidates))
    return replace(certificate, witness=with_leads(evidence, intervals(evidence, 1), 1))


def is_witnessed(certificate: Certificate) -> bool:
    """Whether it has limits for every candidate, and the kernel can soon test them."""
    if len(certificate.witness or ()) != len(certificate.candidates):
        return False
    evidence = Evidence(certificate)
    steps = [
        limits.lead.steps(summary)
        for candidate, limits in zip(certificate.candidates, certificate.witness or (), strict=True)
        if isinstance(limits.lead, Exact)
        and isinstance(summary := evidence.versus(candidate), Ternary)
    ]
    return max(steps, default=0) <= MAX_STEPS and sum(steps) <= MAX_ALL_STEPS
