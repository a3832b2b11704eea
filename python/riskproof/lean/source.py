"""Writing a certificate as a Lean file. Only its numbers go in: no name, nor any other text."""

from decimal import Decimal

from riskproof.certificate import Certificate
from riskproof.hoeffding import Support

CHECKER_MODULE = "Formal.Certificate.HoeffdingSound"
# Lean elaborates a long list literal slowly and recursively, so candidates go in parts.
PART_SIZE = 100

TEMPLATE = """\
import {module}

/-!
# A riskproof certificate

Candidates are numbered from 0, in the certificate's order. Each line gives one candidate's errors,
the lower and upper bounds on its risk, and whether it is a contender.
To check this file, run `lake env lean FILE` in a built copy of the riskproof project.
-/

open RiskProof

{parts}

noncomputable def certificate : Certificate where
  examples := {examples:d}
  tried := {tried:d}
  delta := {delta}
  eta := {eta}
  selected := {selected:d}
  excessRisk := {excess_risk}
  candidates := [{part_names}].flatten

/-- Hints for the checker, which it does not trust. -/
def witness : Hoeffding.Witness where
  radius := {radius}
  fewest := {fewest:d}

theorem accepted : Hoeffding.check certificate witness = true := by decide +kernel

/-- On one event of probability at least `1 - delta`, fixed before the data is seen: if the sample
has these counts, then the selection, the intervals, the excess risk and the contenders hold. -/
theorem guarantee : Hoeffding.Guarantee certificate := Hoeffding.guarantee_of_check accepted

#print axioms guarantee
"""


def lean_source(certificate: Certificate) -> str:
    """A Lean file that proves the certificate's guarantee, if the checker accepts it."""
    support = Support.of(certificate)
    contenders = set(certificate.contenders)
    rows = [
        f"  /- {position} -/ ⟨{c.errors:d}, {_literal(c.lower)}, {_literal(c.upper)}, "
        f"{'true' if c.name in contenders else 'false'}⟩"
        for position, c in enumerate(certificate.candidates)
    ]
    parts = {
        f"from{start}": ",\n".join(rows[start : start + PART_SIZE])
        for start in range(0, len(rows), PART_SIZE)
    }
    return TEMPLATE.format(
        module=CHECKER_MODULE,
        parts="\n\n".join(
            f"noncomputable def {name} : List Candidate := [\n{part}]"
            for name, part in parts.items()
        ),
        part_names=", ".join(parts),
        examples=certificate.examples,
        tried=certificate.tried,
        delta=_literal(certificate.delta),
        eta=_literal(certificate.eta),
        selected=certificate.candidates.index(certificate.winner),
        excess_risk=_literal(certificate.excess_risk),
        radius=_literal(support.radius),
        fewest=support.fewest,
    )


def _literal(number: Decimal) -> str:
    return f"{Decimal(number).copy_abs():f}"  # Lean has no -0
