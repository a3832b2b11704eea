"""A selection as the terms of `Formal/Certificate/Selection`."""

from fractions import Fraction

from riskproof.kinds.selection.premises import Premises
from riskproof.kinds.selection.record import Candidate, Certificate, Witness
from riskproof.lean.source import boolean, lean_file, number, stratified_summary, upper_bound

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
    premises = Premises(certificate)
    kind = premises.sampling.test.kind("Selection")
    if not certificate.groups:
        return lean_file(kind, *_terms(premises))
    groups = ",\n".join(_group(Premises(alone)) for alone in premises.groups())
    joint = JOINT.format(delta=number(certificate.delta))
    return lean_file(kind, *_terms(premises), GROUPS.format(groups=groups), joint)


def _group(premises: Premises) -> str:
    """One group's certificate and witness in Lean."""
    claims, hints, [row] = _terms(premises)
    claims["candidates"] = f"[⟨{', '.join(row)}⟩]"
    return f"  ({{ {_fields(claims)} }},\n    {{ {_fields(hints)} }})"


def _fields(terms: dict[str, str]) -> str:
    """The fields of a structure in Lean, on one line."""
    return ", ".join(f"{field} := {term}" for field, term in terms.items())


def _terms(premises: Premises) -> tuple[dict[str, str], dict[str, str], list[tuple[str, ...]]]:
    """The fields of the certificate and of its witness in Lean, and a row for each candidate."""
    certificate = premises.certificate
    test = premises.sampling.test
    assert certificate.witness is not None
    # The general kind selects by observed risks, and the plain one by total losses.
    scale = Fraction(1, premises.sampling.weight) if test.general else 1
    totals = [premises.total(candidate) for candidate in certificate.candidates]
    contenders = set(certificate.contenders)
    rows = []
    for c, total, witness in zip(certificate.candidates, totals, certificate.witness, strict=True):
        claimed = (
            number(c.lower),
            number(c.upper),
            boolean(c is premises.winner),
            boolean(c.name in contenders),
        )
        counts, tested = _shown(premises, c, witness)
        least = () if test.general else (number(total.least),)
        rows.append((*least, number(total.most * scale, up=True), *counts, *claimed, *tested))

    selected = certificate.candidates.index(premises.winner)
    unlisted = premises.unlisted()
    claims = test.terms(premises.delta) | {
        "paired": boolean(certificate.paired),
        "complete": boolean(certificate.complete),
        "eta": number(certificate.eta),
        "selected": number(selected),
        "excessRisk": number(certificate.excess_risk),
    }
    selected_errors = number(totals[selected].most * scale, up=True)
    if not test.general:
        claims["unlisted"] = f"some {stratified_summary(unlisted)}" if unlisted else "none"
    hints = {
        "level": number(premises.log_inv_alpha),
        "pairLevel": number(premises.pair_log_inv_alpha),
        "fewest": number(min(total.most for total in totals) * scale, up=True),
        "bestUpper": number(min(each.risk.bound for each in certificate.witness)),
        "selectedAtLeast": selected_errors if test.general else number(totals[selected].least),
        "selectedErrors": selected_errors,
        "selectedUpper": number(certificate.witness[selected].risk.bound),
        "unlisted": upper_bound(certificate.witness[selected].unlisted, premises.depth),
    }
    return claims, hints, rows


def _shown(
    premises: Premises, candidate: Candidate, witness: Witness
) -> tuple[list[str], list[str]]:
    """A candidate's summaries and bounds in Lean. In the general kind, a bound holds its own."""
    test = premises.sampling.test
    own = premises.losses(candidate)
    versus = premises.versus(candidate) or premises.sampling.unknown()
    found = witness.risk, witness.success, witness.lead
    if not test.general:
        tested = [upper_bound(each, premises.depth) for each in found]
        return [stratified_summary(own), stratified_summary(versus)], tested
    pairs = zip((own, own.mirror(), versus), found, strict=True)
    return [], [test.evidence(counts, each, premises.depth) for counts, each in pairs]
