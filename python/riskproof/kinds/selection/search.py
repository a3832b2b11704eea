"""From losses to the strongest certificate that they support."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from msgspec.structs import replace

from riskproof.bounds.rounding import ONE, Rounding, units
from riskproof.bounds.search import hoeffding_radius
from riskproof.bounds.statistics import Difference, Loss
from riskproof.bounds.witnesses import HALF
from riskproof.common.settings import Settings
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.kinds.kernel import WRITING_MARGINS as MARGINS
from riskproof.kinds.sample import (
    Statistics,
    needs_histograms,
    opening,
    own_examples,
    told_by_totals,
)
from riskproof.kinds.selection import witness
from riskproof.kinds.selection.claims import Claims, select
from riskproof.kinds.selection.premises import Premises
from riskproof.kinds.selection.record import Candidate, Certificate, Group, Witness
from riskproof.kinds.shown import metric_of
from riskproof.losses import Losses
from riskproof.results.envelope import Method
from riskproof.robust.record import Robustness
from riskproof.samplings import sampling_of
from riskproof.samplings.sample import Histograms

FURTHER_BINS = (3, 4, 6, 12)
"""Tried in turn on a rival that would otherwise widen the gap."""
RAGGED_BINS = 32
"""A race leaves every rival just within the gap, so any of them may need as many as the closest."""


def strongest(
    losses: Losses, settings: Settings, reading: Reading | None, robust: Robustness | None = None
) -> Certificate:
    """The strongest claims that the losses support, rounded outward."""
    fields = opening("selection", losses, settings, reading)
    zero = Decimal(0)
    one = Decimal(1)
    # Under `exclude`, the values decide how many are listed, so that number must decide nothing.
    listed = fields["tried"] if reading and reading.missing == "exclude" else len(losses.errors)
    draft = Certificate(
        **fields,
        method=_method(settings.method, listed > 1 and losses.has_rows),
        eta=settings.eta,
        selected=next(iter(losses.errors)),
        excess_risk=one,
        contenders=(),
        candidates=tuple(
            Candidate(
                name,
                errors,
                zero,
                one,
                losses.errors_at_least.get(name),
                examples=own_examples(losses, settings, name),
            )
            for name, errors in losses.errors.items()
        ),
        robust=robust,
    )
    groups = tuple(Group(stratum.name, zero, one) for stratum in sampling_of(draft).groups)
    draft = _with_counts(replace(draft, groups=groups), losses)
    witnesses = witness.intervals(Premises(draft), MARGINS)
    if draft.paired:
        draft = _with_differences(draft, losses, witnesses)
    found = _with_claims(draft, witness.with_leads(Premises(draft), witnesses, MARGINS))
    if losses.sizes:
        return _reselected(found, draft, losses, witnesses)
    return found


def _reselected(
    found: Certificate, draft: Certificate, losses: Losses, witnesses: Sequence[Witness]
) -> Certificate:
    """Select a rival that is ahead in place of the winner, for as long as that narrows the gap."""
    unpaired = tuple(replace(c, differences=None) for c in draft.candidates)
    while rival := _ahead(found):
        other = replace(draft, selected=rival, candidates=unpaired)
        if other.paired:
            other = _with_differences(other, losses, witnesses)
        other = _with_claims(other, witness.with_leads(Premises(other), witnesses, MARGINS))
        if Fraction(other.excess_risk) + Fraction(found.eta) >= found.excess_risk:
            break
        found = other
    return found


def _ahead(certificate: Certificate) -> str | None:
    """The contender with the lowest upper bound among those that did better than the winner.

    It lost only because each example that it lacks was counted as an error.
    """
    premises = Premises(certificate)
    names = set(certificate.contenders)
    observed = premises.sampling.observed

    def did_better(rival: Candidate) -> bool:
        versus = premises.versus(rival)
        return versus.mean() > HALF if versus else observed(rival) < observed(premises.winner)

    ahead = [c for c in certificate.candidates if c.name in names and did_better(c)]
    return min(ahead, key=lambda c: c.upper).name if ahead else None


def _method(asked: str, comparable: bool) -> Method:
    """The method that a certificate names, for the one that was asked for."""
    if asked == "auto":
        return "exact+paired" if comparable else "exact"
    if asked == "exact":
        return "exact"
    return "kl" if asked == "kl" else "hoeffding"


def _with_counts(draft: Certificate, losses: Losses) -> Certificate:
    """Select a candidate, and add what each one's interval and its comparison need."""
    candidates = list(draft.candidates)
    sampling = sampling_of(draft)
    binary = told_by_totals(losses)
    graded = [p for p, c in enumerate(candidates) if c.name not in binary]
    statistics = None
    if graded and draft.method.startswith("exact"):
        statistics = Statistics.of(losses, Loss())
    if statistics and needs_histograms(losses):
        _record(candidates, "histogram", statistics.histograms(graded, 1))
    totals = [sampling.total(candidate).most for candidate in candidates]
    selected = select(totals, sampling.weight, draft.eta)
    if not sampling.has_value(candidates[selected]):
        metric = metric_of(draft, candidates)
        raise InputError(
            f"no candidate has a {metric.name} to be selected by: for each, {metric.lacking}"
        )
    if statistics:
        graded.sort(key=lambda position: (position != selected, totals[position]))
        _record(candidates, "histogram", statistics.laddered(graded))
    name = candidates[selected].name
    if draft.paired and name in binary and not losses.sizes:
        numbers = enumerate(losses.disagreements(name))
        of_binary = {p: n for p, n in numbers if candidates[p].name in binary}
        _record(candidates, "disagreements", of_binary)
    return replace(draft, selected=name, candidates=tuple(candidates))


def _record(candidates: list[Candidate], field: str, values: Mapping[int, object]) -> None:
    """Set one field of the candidates at some positions."""
    for position, value in values.items():
        candidates[position] = replace(candidates[position], **{field: value})


def _with_differences(
    draft: Certificate, losses: Losses, witnesses: Sequence[Witness]
) -> Certificate:
    """Compare the winner with each rival that the intervals leave, and finely with the closest."""
    candidates = list(draft.candidates)
    if all(candidate.disagreements is not None for candidate in candidates):
        return draft
    rivals = [p for p in witness.rivals(draft, witnesses) if candidates[p].disagreements is None]
    if not rivals:
        return draft
    statistics = Statistics.of(losses, Difference(draft.selected))
    premises = Premises(draft)
    if statistics.are_exact:
        _record(candidates, "differences", statistics.histograms(rivals, FURTHER_BINS[0]))
        return replace(draft, candidates=tuple(candidates))

    def leads(histograms: Mapping[int, Histograms]) -> dict[int, Decimal]:
        summaries = {p: premises.sampling.summarize(h, Difference) for p, h in histograms.items()}
        found = witness.leads(premises, summaries, MARGINS)
        return {position: lead.bound for position, lead in found.items()}

    rough = leads(statistics.histograms(rivals, FURTHER_BINS[-1]))
    rivals.sort(key=lambda position: rough[position], reverse=True)
    found = statistics.laddered(rivals)
    bounds = leads(found)
    enough = max(bounds[rivals[0]], HALF)
    for bins in (*FURTHER_BINS, RAGGED_BINS) if losses.sizes else FURTHER_BINS:
        finer = statistics.histograms([p for p in rivals if bounds[p] > enough], bins)
        for position, bound in leads(finer).items():
            if bound < bounds[position]:
                found[position] = finer[position]
                bounds[position] = bound
    _record(candidates, "differences", found)
    return replace(draft, candidates=tuple(candidates))


def _with_claims(draft: Certificate, witnesses: tuple[Witness, ...]) -> Certificate:
    """The same certificate, with the claims that these witnesses give, rounded outward."""
    claims = Claims(draft, witnesses)
    selected = draft.candidates.index(draft.winner)
    rounded = claims.rounding()
    excess = claims.excess_risk
    contenders = list(claims.leads)
    if draft.method == "hoeffding":  # it claims the textbook's 2a + η
        radius = hoeffding_radius(draft.examples, Premises(draft).log_inv_alpha, MARGINS)
        rounded = Rounding(radius)
        excess = max(excess, min(2 * radius + math.ceil(Fraction(draft.eta) * ONE), ONE))
    if draft.robust and draft.robust.upper_only:  # any of them could have no risk at all
        contenders = list(range(len(witnesses)))
        excess = max(excess, claims.upper[selected])
    return replace(
        draft,
        excess_risk=rounded.up(excess),
        contenders=tuple(draft.candidates[position].name for position in contenders),
        candidates=tuple(
            c.with_interval(rounded.down(lower), rounded.up(upper))
            for c, lower, upper in zip(draft.candidates, claims.lower, claims.upper, strict=True)
        ),
        groups=tuple(
            Group(group.name, rounded.down(ONE - units(each.success)), rounded.up(units(each.risk)))
            for group, each in zip(draft.groups, witnesses[selected].groups, strict=True)
        ),
        witness=witnesses,
    )
