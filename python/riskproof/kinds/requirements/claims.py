"""From bounds to verdicts and figures, and naming any claim that the bounds do not give."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from riskproof.kinds.counts import too_strong
from riskproof.kinds.requirements.conditions import is_quantile
from riskproof.kinds.requirements.figures import outward, places_for, rounded
from riskproof.kinds.requirements.objective import Objective
from riskproof.kinds.requirements.record import (
    Candidate,
    Certificate,
    Row,
    RowWitness,
    Witness,
    overall,
)
from riskproof.kinds.requirements.trials import Trial, trials_of
from riskproof.messages.text import counted, quoted

LEAST_PLACES = 6
WIDTH_DIGITS = 5
"""A stored bound has at least so many significant digits of the distance to the other."""


def with_claims(
    draft: Certificate, trials: Sequence[Trial], witness: tuple[Witness, ...]
) -> Certificate:
    """The certificate with the strongest claims that a witness gives."""
    candidates = []
    for position, (candidate, own) in enumerate(zip(draft.candidates, witness, strict=True)):
        is_late = own.shares < draft.judged
        rows = tuple(
            _claimed(trial, position, row, upper_bounds, is_late)
            for trial, row, upper_bounds in zip(
                trials, candidate.requirements, own.limits, strict=True
            )
        )
        verdict = overall([row.verdict for row in rows], draft.procedure)
        candidates.append(replace(candidate, verdict=verdict, requirements=rows))
    certificate = replace(draft, candidates=tuple(candidates), witness=witness)
    if draft.objective is None:
        return certificate
    return replace(certificate, selected=_best(draft.objective, candidates))


def _best(objective: str, candidates: Sequence[Candidate]) -> str | None:
    """The name of the best candidate that passed, if any did."""
    passed = [(c.name, c.objective) for c in candidates if c.verdict == "passed"]
    return Objective.parse(objective).best(passed)


def _ends(trial: Trial, upper_bounds: RowWitness, is_late: bool) -> tuple[Fraction, Fraction]:
    """The lower and the upper bound on a figure.

    The level of a later round of Holm's procedure depends on the data. So such a round shows that
    the target is met, and gives no bound beyond it.
    """
    above = Fraction(upper_bounds.above.bound)
    if is_late:
        above = max(above, trial.condition.threshold)
    units = trial.condition.units
    ends = units.value(1 - Fraction(upper_bounds.below.bound)), units.value(above)
    return (ends[1], ends[0]) if units.rising else ends


def _claimed(trial: Trial, position: int, row: Row, upper_bounds: RowWitness, is_late: bool) -> Row:
    """A row with the verdict and the figures that its bounds give, rounded outward.

    Those of a quantile take the data: see `quantiles`.
    """
    if is_quantile(trial.condition.requirement):
        return replace(row, verdict=trial.verdict(upper_bounds), value=None, baseline=None)
    lower, upper = _ends(trial, upper_bounds, is_late)
    places = max(LEAST_PLACES, places_for(abs(upper - lower), WIDTH_DIGITS))
    return replace(
        _with_observed(trial, position, row),
        verdict=trial.verdict(upper_bounds),
        lower=outward(lower, row.target, places, up=False),
        upper=outward(upper, row.target, places, up=True),
    )


def _with_observed(trial: Trial, position: int, row: Row) -> Row:
    """The row with the observed values that follow from its counts."""
    condition = trial.condition
    observed = trial.observed(position)
    figure = None if observed is None else rounded(condition.units.value(observed.most))
    if not condition.requirement.uses_baseline:
        return replace(row, observed=figure, value=None, baseline=None)
    own = trial.risk(trial.totals[position])
    baseline = trial.risk(trial.baseline)
    return replace(
        row,
        observed=figure,
        value=None if own is None else rounded(condition.measure_units.value(own.most)),
        baseline=None
        if baseline is None
        else rounded(condition.measure_units.value(baseline.least)),
    )


def impossibilities(trials: Sequence[Trial]) -> Iterator[str]:
    """Describe each row whose counts no sample can have."""
    for trial in trials:
        for position in range(len(trial.totals)):
            if not trial.is_possible(position):
                yield f"the counts of {trial.described(position)} contradict each other"


def overclaims(certificate: Certificate) -> Iterator[str]:
    """Describe each claim that is stronger than the certificate's witness gives."""
    assert certificate.witness is not None
    candidates = certificate.candidates
    trials = trials_of(certificate)
    if certificate.judged < len(candidates):
        listed = counted(len(certificate.samples[0].totals), "candidate")
        yield f"tried is {certificate.tried}, but it lists {listed}"
    impossible = list(impossibilities(trials))
    if impossible:
        yield from impossible
        return
    for position, (candidate, own) in enumerate(zip(candidates, certificate.witness, strict=True)):
        rows = candidate.requirements
        supported = overall([row.verdict for row in rows], certificate.procedure)
        if candidate.verdict not in (supported, "undecided"):
            yield f"{quoted(candidate.name)} {candidate.verdict}, but its rows say {supported}"
        for trial, row, upper_bounds in zip(trials, rows, own.limits, strict=True):
            yield from _row_overclaims(
                trial, position, row, upper_bounds, own.shares < certificate.judged
            )
    yield from _short_rounds(certificate, certificate.witness)
    if certificate.objective and certificate.selected != _best(certificate.objective, candidates):
        yield "the selected candidate is not the best of those that passed"


def _row_overclaims(
    trial: Trial, position: int, row: Row, upper_bounds: RowWitness, is_late: bool
) -> Iterator[str]:
    """Describe each claim of one row that is stronger than its bounds give."""
    name = trial.described(position)
    best = _claimed(trial, position, row, upper_bounds, is_late)
    shown = {"passed": trial.passes(upper_bounds.above), "failed": trial.fails(upper_bounds.below)}
    if not shown.get(row.verdict, True):
        yield f"{name} {row.verdict}, but the counts support only {best.verdict}"
    if (row.observed, row.value, row.baseline) != (best.observed, best.value, best.baseline):
        yield f"the observed values of {name} are not those of its counts"
    if is_quantile(trial.condition.requirement):
        yield from _quantile_overclaims(trial, row, upper_bounds, name)
        return
    lower, upper = _ends(trial, upper_bounds, is_late)
    assert row.lower is not None and row.upper is not None
    assert best.lower is not None and best.upper is not None
    if Fraction(row.lower) > lower:
        yield too_strong(f"lower of {name}", row.lower, best.lower)
    if Fraction(row.upper) < upper:
        yield too_strong(f"upper of {name}", row.upper, best.upper)


def _quantile_overclaims(
    trial: Trial, row: Row, upper_bounds: RowWitness, name: str
) -> Iterator[str]:
    """Describe each limit of a quantile that its counts or its verdict do not bear out."""
    condition = trial.condition
    limit, opposite = condition.limits(row.lower, row.upper)
    target = condition.signed(row.target)
    meets = limit is not None and condition.signed(limit) <= target
    misses = opposite is not None and condition.signed(opposite) > target
    if meets != (row.verdict == "passed"):
        yield f"the limit of {name} does not agree with the verdict, {row.verdict}"
    if opposite is not None and misses != (row.verdict == "failed"):
        yield f"the opposite limit of {name} does not agree with the verdict, {row.verdict}"
    beyond, short = trial.summaries_at_limits(row)
    if beyond is not None and not (beyond.possible() and trial.passes(upper_bounds.at_limit)):
        yield f"the counts at the limit of {name} do not support it"
    if short is not None and not (short.possible() and trial.fails(upper_bounds.at_opposite_limit)):
        yield f"the counts at the opposite limit of {name} do not support it"


def _short_rounds(certificate: Certificate, witness: Sequence[Witness]) -> Iterator[str]:
    """Describe each round that has too few shares of δ for the candidates that are left."""
    pairs = zip(certificate.candidates, witness, strict=True)
    passed = [own.shares for candidate, own in pairs if candidate.verdict == "passed"]
    for shares in {own.shares for own in witness}:
        earlier = sum(each > shares for each in passed) if certificate.procedure == "holm" else 0
        if shares + earlier < certificate.judged:
            yield f"its witness cuts delta into too few shares, {shares:,}"
