"""From the losses of some measures to a certificate's counts, and from those back to the losses."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from msgspec import structs

from riskproof.bounds.statistics import Difference, Loss, Statistic
from riskproof.common.settings import Settings
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.kinds.missing import Unknown
from riskproof.kinds.requirements.conditions import Condition, position_of
from riskproof.kinds.requirements.figures import rounded
from riskproof.kinds.requirements.objective import Objective
from riskproof.kinds.requirements.record import (
    Candidate,
    Certificate,
    Procedure,
    Row,
    Sample,
    Total,
    check_covered,
    check_size,
)
from riskproof.kinds.requirements.trials import trials_of
from riskproof.kinds.sample import Statistics, miscounted, misdescribed, opening, own_examples
from riskproof.losses import Losses
from riskproof.messages.text import quoted, quoted_list
from riskproof.requirements import Requirement
from riskproof.samplings import sampling_of
from riskproof.samplings.sample import Histograms

LEAST_BINS = 4
"""Every row is a figure of the report, so none gets the roughest histogram."""
FEW_GROUPS, GROUP_BINS = 10, 6
"""With more groups than that, each has only so many bins, to spare the kernel."""


@dataclass(frozen=True)
class Question:
    """What a caller asks of the candidates."""

    requirements: Sequence[Requirement]
    baseline: str | None = None
    procedure: Procedure = "gate"
    objective: Objective | None = None


def counted(
    losses: Losses, question: Question, settings: Settings, reading: Reading
) -> Certificate:
    """A certificate that has the counts of these losses, and claims nothing yet."""
    baseline = question.baseline
    names = _judged(losses, baseline)
    listed = names if baseline is None else [baseline, *names]
    conditions = [Condition.of(requirement, reading) for requirement in question.requirements]
    parts = {
        measure: parts_of(losses.measures[measure], reading)
        for measure in sorted({condition.measure for condition in conditions})
    }
    groups = len(parts[conditions[0].measure])
    check_size(len(names), len(conditions), groups)
    samples = tuple(
        _sample(measure, group, part, listed, settings, groups)
        for measure, own in parts.items()
        for group, part in own.items()
    )
    plan = opening("requirements", losses, replace(settings, anytime=False), reading)
    draft = Certificate(
        **{key: plan[key] for key in ("format", "kind", "examples", "tried", "delta", "reading")},
        sampling=samples[0].sampling,
        method="exact",
        procedure=question.procedure,
        requirements=tuple(map(str, question.requirements)),
        candidates=(),
        samples=samples,
        baseline=baseline,
    )
    columns = []
    for condition in conditions:
        for sample in samples:
            if sample.measure != condition.measure:
                continue
            check_covered(condition, baseline, sampling_of(draft.envelope(sample)))
            part = parts[sample.measure][sample.group]
            columns.append(_rows(condition, sample.group, part, names, baseline, groups))
    candidates = tuple(
        Candidate(name, "undecided", rows)
        for name, rows in zip(names, zip(*columns, strict=True), strict=True)
    )
    draft = structs.replace(draft, candidates=candidates)
    if question.objective is None:
        return draft
    return _with_objective(draft, question.objective, losses)


def _with_objective(draft: Certificate, objective: Objective, losses: Losses) -> Certificate:
    """The same certificate, with the objective and each candidate's observed value of it."""
    values = _objective_values(draft, objective, losses)
    candidates = tuple(structs.replace(c, objective=values[c.name]) for c in draft.candidates)
    return structs.replace(draft, candidates=candidates, objective=str(objective), selected=None)


def _judged(losses: Losses, baseline: str | None) -> list[str]:
    """The candidates that get a verdict."""
    names = list(losses.errors)
    if baseline is not None and baseline not in names:
        state = "was left out" if baseline in losses.left_out else "is not a candidate"
        raise InputError(f"the baseline {quoted(baseline)} {state}; there are {quoted_list(names)}")
    if names == [baseline]:
        raise InputError(f"there is no candidate but the baseline {quoted(baseline)}")
    return [name for name in names if name != baseline]


def parts_of(losses: Losses, reading: Reading) -> Mapping[str | None, Losses]:
    """The losses of each group, or else all of them, under None."""
    if reading.by is None:
        return {None: losses}
    reals = losses.reals
    return {
        group: stratum if reals is None else replace(stratum, reals=reals.of_group(group))
        for group, stratum in losses.strata.items()
    }


def _sample(
    measure: int,
    group: str | None,
    losses: Losses,
    names: Sequence[str],
    settings: Settings,
    groups: int,
) -> Sample:
    """The counts of one measure in one group."""
    fields = opening("requirements", losses, settings, None)
    for key in ("format", "kind", "tried", "delta", "pool", "reading"):
        del fields[key]
    histograms = _histograms(losses, Loss(), names, groups)
    totals = tuple(
        Total(
            name,
            losses.errors[name],
            histogram,
            losses.errors_at_least.get(name),
            own_examples(losses, settings, name),
        )
        for name, histogram in zip(names, histograms, strict=True)
    )
    return Sample(measure=measure, group=group, totals=totals, **fields)


def _histograms(
    losses: Losses, statistic: Statistic, names: Sequence[str], groups: int
) -> list[Histograms]:
    """One for each name, in one of so many groups. The candidates that did best get the finest."""
    statistics = Statistics(losses, [(statistic, names)])
    positions = range(len(names))
    if groups > FEW_GROUPS:
        found = statistics.histograms(positions, GROUP_BINS)
    else:
        risks = [Fraction(losses.errors[name]) / losses.size(name) for name in names]
        found = statistics.laddered(sorted(positions, key=lambda p: risks[p]), LEAST_BINS)
    return [found[position] for position in positions]


def _weighted(losses: Losses, condition: Condition, baseline: str) -> Losses:
    """The losses whose differences from the baseline's a condition tests."""
    if not condition.is_scaled:
        return losses
    own, baseline_weight = condition.weights
    return losses.scaled({n: baseline_weight if n == baseline else own for n in losses.errors})


def _rows(
    condition: Condition,
    group: str | None,
    losses: Losses,
    names: Sequence[str],
    baseline: str | None,
    groups: int,
) -> list[Row]:
    """A row for each candidate, with its counts and no figures yet."""
    row = Row(
        requirement=str(condition.requirement),
        group=group,
        verdict="undecided",
        observed=None,
        lower=None,
        upper=None,
        target=condition.target,
    )
    if baseline is None or not condition.requirement.uses_baseline:
        return [row] * len(names)
    found = _histograms(_weighted(losses, condition, baseline), Difference(baseline), names, groups)
    return [structs.replace(row, differences=differences) for differences in found]


def _observed_real(losses: Losses, name: str, share: Decimal | None) -> Decimal | None:
    """The mean of a candidate's known results, or a quantile of them."""
    reals = losses.reals
    if reals is None:
        return None
    value = reals.mean(name) if share is None else reals.quantile(name, share)
    return rounded(value) if math.isfinite(value) else None


def _objective_values(
    certificate: Certificate, objective: Objective, losses: Losses
) -> dict[str, Decimal | None]:
    """Each candidate's observed value, on all the examples."""
    assert certificate.reading is not None
    measure = position_of(objective.counted, certificate.reading)
    own = losses.measures[measure]
    names = [c.name for c in certificate.candidates]
    if objective.counted.real:
        return {name: _observed_real(own, name, objective.measure.quantile) for name in names}
    looks_again = sampling_of(certificate).looks_again and certificate.reading.by is None
    settings = Settings("auto", certificate.delta, Decimal(0), certificate.tried, looks_again)
    sample = _sample(measure, None, own, names, settings, groups=1)
    sampling = sampling_of(certificate.envelope(sample))
    unknown = Unknown(sampling, sample.totals)
    values: dict[str, Decimal | None] = dict.fromkeys(names)
    for total in filter(sampling.has_value, sample.totals):
        risk = unknown.risk(total).most
        values[total.name] = rounded(1 - risk if objective.maximize else risk)
    return values


def miscounts(certificate: Certificate, losses: Losses) -> Iterator[str]:
    """Describe each difference between a certificate's counts and a recount."""
    assert certificate.reading is not None
    parts = [parts_of(own, certificate.reading) for own in losses.measures]
    if list(parts[0]) != certificate.groups:
        yield "its groups are not the data's"
        return
    for sample in certificate.samples:
        part = parts[sample.measure][sample.group]
        measure = quoted(certificate.reading.measures[sample.measure].name)
        wrong = list(miscounted(certificate.envelope(sample), sample.totals, part))
        wrong = wrong or list(
            misdescribed({t.name: t.histogram for t in sample.totals}, part, Loss())
        )
        if wrong:
            yield from (f"in {measure}, {each}" for each in wrong)
            return
    for trial in trials_of(certificate):
        requirement = trial.condition.requirement
        part = parts[trial.sample.measure][trial.sample.group]
        if certificate.baseline is not None and requirement.uses_baseline:
            counts = {t.name: each for t, each in zip(trial.totals, trial.counts, strict=True)}
            weighted = _weighted(part, trial.condition, certificate.baseline)
            yield from misdescribed(counts, weighted, Difference(certificate.baseline))
    if certificate.objective is not None:
        values = _objective_values(certificate, Objective.parse(certificate.objective), losses)
        for candidate in certificate.candidates:
            if candidate.objective != values[candidate.name]:
                yield f"the objective of {quoted(candidate.name)} is not the data's"
