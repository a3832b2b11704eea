"""A certificate of requirements as the terms of `Formal/Certificate/Requirements`."""

from decimal import Decimal
from fractions import Fraction

from riskproof.bounds.alpha import log_inv_alpha
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.witnesses import UpperBound
from riskproof.common.doubles import rank
from riskproof.kinds.kernel import depth
from riskproof.kinds.requirements.conditions import is_quantile
from riskproof.kinds.requirements.record import Certificate, Row, RowWitness
from riskproof.kinds.requirements.trials import Trial, trials_of
from riskproof.lean.source import lean_file, number
from riskproof.samplings.sampling import IMPOSSIBLE


def lean_source(certificate: Certificate) -> str:
    """A Lean file that proves the certificate's guarantee, if the checker accepts its witness."""
    assert certificate.witness is not None
    trials = trials_of(certificate)
    rounds = sorted({own.shares for own in certificate.witness})
    steps = depth(log_inv_alpha(rounds[0], certificate.delta))
    candidates = []
    for position, (candidate, own) in enumerate(
        zip(certificate.candidates, certificate.witness, strict=True)
    ):
        rows = [
            _row(trial, position, row, upper_bounds, steps)
            for trial, row, upper_bounds in zip(
                trials, candidate.requirements, own.limits, strict=True
            )
        ]
        candidates.append((f".{candidate.verdict}", number(own.shares), _listed(rows)))
    plan = {
        "delta": number(certificate.delta),
        "tried": number(certificate.judged),
        "procedure": f".{certificate.procedure}",
        "requirements": _listed([_requirement(trial) for trial in trials]),
    }
    witness = {"rounds": _listed([number(shares) for shares in rounds])}
    return lean_file("Requirements", plan, witness, candidates)


def _listed(terms: list[str]) -> str:
    return f"[{', '.join(terms)}]"


def _requirement(trial: Trial) -> str:
    """A requirement in Lean: its sampling and its threshold."""
    numerator, denominator = trial.condition.threshold.as_integer_ratio()
    return f"⟨{trial.sampling.test.terms()['sampling']}, {numerator:d}, {denominator:d}⟩"


def _row(trial: Trial, position: int, row: Row, upper_bounds: RowWitness, steps: int) -> str:
    """A row in Lean: its verdict, its figures and their evidence."""
    summary = trial.summaries[position]
    if not trial.is_possible(position):
        summary = trial.sampling.plain(IMPOSSIBLE)
    lower, upper = _quantities(trial, row, upper_bounds)
    limit, opposite = trial.condition.limits(row.lower, row.upper)
    beyond, short = trial.summaries_at_limits(row)
    fields = (
        f".{row.verdict}",
        number(max(lower, Fraction(0)), up=True),
        number(max(upper, Fraction(0))),
        trial.sampling.test.evidence(summary, upper_bounds.above, steps),
        trial.sampling.test.evidence(summary.mirror(), upper_bounds.below, steps),
        _cut(trial, limit, beyond, upper_bounds.at_limit, steps),
        _cut(trial, opposite, short, upper_bounds.at_opposite_limit, steps),
    )
    return f"⟨{', '.join(fields)}⟩"


def _quantities(trial: Trial, row: Row, upper_bounds: RowWitness) -> tuple[Fraction, Fraction]:
    """The bounds on a row's quantity. A quantile's figures are not about it, but are `_cut`s."""
    if is_quantile(trial.condition.requirement):
        return 1 - Fraction(upper_bounds.below.bound), Fraction(upper_bounds.above.bound)
    assert row.lower is not None and row.upper is not None
    return trial.quantities(row.lower, row.upper)


def _cut(
    trial: Trial,
    limit: Decimal | None,
    summary: StratifiedSummary | None,
    upper_bound: UpperBound,
    steps: int,
) -> str:
    """A limit on a quantile in Lean, if there is one. The possible results are the doubles."""
    if limit is None or summary is None:
        return "none"
    evidence = trial.sampling.test.evidence(summary, upper_bound, steps)
    return f"some ⟨{rank(trial.condition.signed(limit)):d}, {evidence}⟩"
