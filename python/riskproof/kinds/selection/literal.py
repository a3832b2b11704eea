"""A selection as the terms of `Formal/Certificate/Selection`."""

from fractions import Fraction

from riskproof.kinds.selection.evidence import Evidence
from riskproof.kinds.selection.record import Candidate, Certificate, Limits
from riskproof.lean.source import boolean, digest, lean_file, limit, number

GROUPS = """
/-- The selected candidate in each group. -/
noncomputable def groups : List (Certificate × Witness) := [
{groups}]

theorem groups_ok : groups.all (fun group => check group.1 group.2) = true := by decide +kernel
"""  # noqa: RUF001
JOINT = """JointGuarantee {delta} (certificate :: groups.map (·.1)) :=
  jointGuarantee_of_check accepted groups_ok (by decide +kernel)"""


def lean_source(certificate: Certificate) -> str:
    """A Lean file that proves the certificate's guarantee, if the checker accepts its witness."""
    evidence = Evidence(certificate)
    kind = evidence.sampling.test.kind("Selection")
    if not certificate.groups:
        return lean_file(kind, *_terms(evidence))
    groups = ",\n".join(_group(Evidence(alone)) for alone in evidence.groups())
    joint = JOINT.format(delta=number(certificate.delta))
    return lean_file(kind, *_terms(evidence), GROUPS.format(groups=groups), joint)


def _group(evidence: Evidence) -> str:
    claims, hints, [row] = _terms(evidence)
    claims["candidates"] = f"[⟨{', '.join(row)}⟩]"
    certificate, witness = (
        ", ".join(f"{field} := {term}" for field, term in fields.items())
        for fields in (claims, hints)
    )
    return f"  ({{ {certificate} }},\n    {{ {witness} }})"


def _terms(evidence: Evidence) -> tuple[dict[str, str], dict[str, str], list[tuple[str, ...]]]:
    certificate, test = evidence.certificate, evidence.sampling.test
    assert certificate.witness is not None
    # The general kind selects by observed risks, and the plain one by total losses.
    scale = Fraction(1, evidence.sampling.weight) if test.general else 1
    totals = [evidence.total(candidate) for candidate in certificate.candidates]
    contenders = set(certificate.contenders)
    rows = []
    for c, total, limits in zip(certificate.candidates, totals, certificate.witness, strict=True):
        claimed = (
            *map(number, (c.lower, c.upper)),
            *map(boolean, (c is evidence.winner, c.name in contenders)),
        )
        counts, tested = _shown(evidence, c, limits)
        least = () if test.general else (number(total.least),)
        rows.append((*least, number(total.most * scale, up=True), *counts, *claimed, *tested))
    selected, unlisted = certificate.candidates.index(evidence.winner), evidence.unlisted()
    claims = test.terms(evidence.delta) | {
        "paired": boolean(certificate.paired),
        "complete": boolean(certificate.complete),
        "eta": number(certificate.eta),
        "selected": number(selected),
        "excessRisk": number(certificate.excess_risk),
    }
    selected_errors = number(totals[selected].most * scale, up=True)
    if not test.general:
        claims["unlisted"] = f"some {digest(unlisted)}" if unlisted else "none"
    hints = {
        "level": number(evidence.level),
        "pairLevel": number(evidence.pair_level),
        "fewest": number(min(total.most for total in totals) * scale, up=True),
        "bestUpper": number(min(limits.risk.bound for limits in certificate.witness)),
        "selectedAtLeast": selected_errors if test.general else number(totals[selected].least),
        "selectedErrors": selected_errors,
        "selectedUpper": number(certificate.witness[selected].risk.bound),
        "unlisted": limit(certificate.witness[selected].unlisted, evidence.depth),
    }
    return claims, hints, rows


def _shown(evidence: Evidence, candidate: Candidate, limits: Limits) -> tuple[list[str], list[str]]:
    """A candidate's digests and its limits. In the general kind, each limit holds its digests."""
    test, own = evidence.sampling.test, evidence.losses(candidate)
    versus = evidence.versus(candidate) or evidence.sampling.unknown()
    found = limits.risk, limits.success, limits.lead
    if not test.general:
        return [digest(own), digest(versus)], [limit(each, evidence.depth) for each in found]
    pairs = zip((own, own.mirror(), versus), found, strict=True)
    return [], [test.evidence(counts, each, evidence.depth) for counts, each in pairs]
