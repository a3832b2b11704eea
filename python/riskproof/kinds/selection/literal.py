"""Writing a certificate as a Lean file. Only its numbers go in: no name, nor any other text."""

from decimal import Context, Decimal

from msgspec.structs import replace

from riskproof.kinds.selection.evidence import discordant
from riskproof.kinds.selection.record import Candidate, Certificate
from riskproof.kinds.selection.rounding import support_of
from riskproof.kinds.selection.support import ONE, PLACES, decimal
from riskproof.limits import Total

# Each part is a theorem of its own, so that Lean can report progress and free its memory.
PART_SIZE = 25

TEMPLATE = """\
import Formal.Certificate.Sound

/-!
# A riskproof certificate

Candidates are numbered from 0, in the certificate's order. Each line gives one candidate's errors
(at most, and at least), its comparison with the selected one, the lower and upper bounds on its
risk, and whether it is a contender.
To check this file, run `lake env lean FILE` in a built copy of the riskproof project.
-/

open RiskProof Checker

set_option maxRecDepth 100000

{parts}

noncomputable def parts : List (List Candidate) := [{part_names}]

noncomputable def certificate : Certificate where
  intervals := .{plan.intervals}
  paired := {paired}
  complete := {complete}
  examples := {plan.examples:d}
  tried := {plan.tried:d}
  delta := {delta}
  eta := {eta}
  selected := {selected:d}
  excessRisk := {excess_risk}
  candidates := parts.flatten

/-- Hints for the checker, which it does not trust. -/
noncomputable def witness : Witness where
  level := {support.level:f}
  pairLevel := {support.pair_level:f}
  depth := {support.depth:d}
  fewest := {fewest}
  bestUpper := {best_upper:f}
  selectedErrors := {selected_errors}
  selectedUpper := {selected_upper:f}

theorem header : checkHeader certificate witness = true := by decide +kernel
{checks}

theorem accepted : check certificate witness = true :=
  check_of_parts (parts := parts) rfl header ⟨{check_names}, trivial⟩

/-- On one event of probability at least `1 - delta`, fixed before the data is seen: if the sample
has these counts, then the selection, the intervals, the excess risk and the contenders hold. -/
theorem guarantee : Guarantee certificate := guarantee_of_check accepted

#print axioms guarantee
"""

CHECK = """
theorem {name}_ok : {name}.all (checkCandidate certificate witness) = true := by decide +kernel
#print "checked {done:d}\""""


def lean_source(certificate: Certificate) -> str:
    """A Lean file that proves the certificate's guarantee, if the checker accepts it."""
    certificate = _as_known(certificate)
    support, winner = support_of(certificate), certificate.winner
    contenders = set(certificate.contenders)
    rows = [
        f"  /- {position} -/ ⟨{_literal(c.errors)}, {_literal(c.fewest_errors)}, "
        f"{_comparison(winner, c, support.rates.get(position, ONE), certificate.examples)}, "
        f"{_literal(c.lower)}, {_literal(c.upper)}, {_boolean(c.name in contenders)}⟩"
        for position, c in enumerate(certificate.candidates)
    ]
    parts = {f"from{start}": start + PART_SIZE for start in range(0, len(rows), PART_SIZE)}
    selected = certificate.candidates.index(winner)
    return TEMPLATE.format(
        parts="\n\n".join(
            f"noncomputable def {name} : List Candidate := [\n"
            + ",\n".join(rows[end - PART_SIZE : end])
            + "]"
            for name, end in parts.items()
        ),
        part_names=", ".join(parts),
        checks="".join(CHECK.format(name=n, done=min(end, len(rows))) for n, end in parts.items()),
        check_names=", ".join(f"{name}_ok" for name in parts),
        plan=support.plan,
        support=support,
        paired=_boolean(support.plan.paired),
        complete=_boolean(support.plan.complete),
        delta=_literal(certificate.delta),
        eta=_literal(certificate.eta),
        selected=selected,
        excess_risk=_literal(certificate.excess_risk),
        fewest=_literal(min(c.errors for c in certificate.candidates)),
        best_upper=decimal(support.best_upper, PLACES),
        selected_errors=_literal(winner.errors),
        selected_upper=decimal(support.upper[selected], PLACES),
    )


def _as_known(certificate: Certificate) -> Certificate:
    """Errors that are only upper bounds could be none at all, and give no comparison of rows."""
    if not (certificate.robust and (upper_only := set(certificate.robust.upper_only))):
        return certificate
    candidates = tuple(
        Candidate(
            c.name, c.errors, c.lower, c.upper, 0 if c.name in upper_only else c.errors_at_least
        )
        for c in certificate.candidates
    )
    return replace(certificate, candidates=candidates)


def _comparison(winner: Candidate, rival: Candidate, rate: int, examples: int) -> str:
    if rival is winner:
        return ".self"
    if counts := discordant(winner, rival):
        hint = "1" if rate == ONE else f"{decimal(rate, PLACES):f}"
        return f".discordant {counts[0]:d} {counts[1]:d} {hint}"
    if rival.moments:
        squares, cubes, fourths = rival.moments
        shifted = Context(prec=60).add(cubes, examples)
        return f".moments {_literal(squares)} {_literal(shifted)} {_literal(fourths)}"
    return ".unknown"


def _literal(number: Total) -> str:
    return f"{Decimal(number):zf}"  # Lean has no -0


def _boolean(truth: bool) -> str:
    return "true" if truth else "false"
