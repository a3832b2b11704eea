"""A selection as the terms of `Formal/Certificate/Selection`."""

from riskproof.kinds.selection.evidence import Evidence
from riskproof.kinds.selection.record import Certificate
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
    if not certificate.groups:
        return lean_file("Selection", *_terms(evidence))
    groups = ",\n".join(_group(Evidence(alone)) for alone in evidence.groups())
    joint = JOINT.format(delta=number(certificate.delta))
    return lean_file("Selection", *_terms(evidence), GROUPS.format(groups=groups), joint)


def _group(evidence: Evidence) -> str:
    claims, hints, [row] = _terms(evidence)
    claims["candidates"] = f"[⟨{', '.join(row)}⟩]"
    certificate, witness = (
        ", ".join(f"{field} := {term}" for field, term in fields.items())
        for fields in (claims, hints)
    )
    return f"  ({{ {certificate} }},\n    {{ {witness} }})"


def _terms(evidence: Evidence) -> tuple[dict[str, str], dict[str, str], list[tuple[str, ...]]]:
    certificate, winner, sampling = evidence.certificate, evidence.winner, evidence.sampling
    assert certificate.witness is not None
    contenders, totals = (
        set(certificate.contenders),
        list(map(evidence.total, certificate.candidates)),
    )
    selected, unlisted = certificate.candidates.index(winner), evidence.unlisted()
    rows: list[tuple[str, ...]] = [
        (
            number(total.least),
            number(total.most, up=True),
            digest(evidence.losses(c)),
            digest(evidence.versus(c) or sampling.unknown()),
            *map(number, (c.lower, c.upper)),
            *map(boolean, (c is winner, c.name in contenders)),
            *(limit(each, evidence.depth) for each in (limits.risk, limits.success, limits.lead)),
        )
        for c, total, limits in zip(
            certificate.candidates, totals, certificate.witness, strict=True
        )
    ]
    claims = sampling.test.terms(evidence.delta) | {
        "paired": boolean(certificate.paired),
        "complete": boolean(certificate.complete),
        "eta": number(certificate.eta),
        "selected": number(selected),
        "excessRisk": number(certificate.excess_risk),
        "unlisted": f"some {digest(unlisted)}" if unlisted else "none",
    }
    hints = {
        "level": number(evidence.level),
        "pairLevel": number(evidence.pair_level),
        "fewest": number(min(total.most for total in totals), up=True),
        "bestUpper": number(min(limits.risk.bound for limits in certificate.witness)),
        "selectedAtLeast": number(totals[selected].least),
        "selectedErrors": number(totals[selected].most, up=True),
        "selectedUpper": number(certificate.witness[selected].risk.bound),
        "unlisted": limit(certificate.witness[selected].unlisted, evidence.depth),
    }
    return claims, hints, rows
