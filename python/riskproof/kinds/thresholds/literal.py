"""A certificate of thresholds as the terms of `Formal/Certificate/Thresholds`."""

from collections.abc import Iterable

from riskproof.bounds import tails
from riskproof.common.doubles import HIGHEST, rank
from riskproof.kinds.thresholds.goals import Goal
from riskproof.kinds.thresholds.record import Candidate, Certificate, Cut, Passed, Run
from riskproof.kinds.thresholds.walk import whole_log_inv_alpha
from riskproof.lean.source import lean_file, number


def lean_source(certificate: Certificate) -> str:
    """A Lean file that proves the certificate's guarantee, if the checker accepts it."""
    plan = {
        "delta": number(certificate.delta),
        "tried": f"{certificate.tried:d}",
        "top": f"{rank(HIGHEST):d}",
        "requirements": _listed(map(_requirement, certificate.goals())),
    }
    depth = tails.depth(whole_log_inv_alpha(certificate.shares, certificate.delta))
    rows = [_candidate(certificate, candidate) for candidate in certificate.candidates]
    return lean_file("Thresholds", plan, {"depth": f"{depth:d}"}, rows)


def _listed(terms: Iterable[str]) -> str:
    """A list in Lean."""
    return f"[{', '.join(terms)}]"


def _raw(structure: str, *fields: int) -> str:
    """A structure of raw literals, which Lean elaborates and unfolds several times faster."""
    return f"{structure}.mk" + "".join(f" (nat_lit {field:d})" for field in fields)


def _requirement(goal: Goal) -> str:
    """A goal in Lean: its metric, its target and its anchors."""
    anchors = (_raw("Anchor", rank(anchor), weight) for anchor, weight in goal.anchors.items())
    return f"⟨.{goal.metric.name}, {number(goal.target)}, {_listed(anchors)}⟩"


def _candidate(certificate: Certificate, candidate: Candidate) -> tuple[str, str]:
    """A candidate's terms in Lean."""

    def cut(each: Cut) -> str:
        return _raw("Cut", rank(each.threshold), *certificate.confusion(each))

    def run(stretches: Run) -> str:
        return _listed(f"⟨{cut(low)}, {cut(high)}⟩" for low, high in stretches)

    def claim(passed: Passed) -> str:
        return f"⟨{rank(passed.low):d}, {rank(passed.high):d}, {_listed(map(run, passed.runs))}⟩"

    chosen = f"some {rank(candidate.best.threshold):d}" if candidate.verdict == "passed" else "none"
    return chosen, _listed(map(claim, candidate.passed))
