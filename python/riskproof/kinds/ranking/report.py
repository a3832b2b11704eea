"""What the report on a ranking says."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial

from riskproof.kinds.frames import value_columns
from riskproof.kinds.missing import Unknown, without_value
from riskproof.kinds.ranking.forecast import examples_to_order
from riskproof.kinds.ranking.record import Candidate, Certificate
from riskproof.kinds.shown import (
    best_first,
    metric_of,
    observed_risks,
    shared_columns,
    those_listed,
)
from riskproof.messages.text import confidence
from riskproof.metrics import Metric
from riskproof.results.reports.content import Entry, Findings, Interval, Panel, Row, Section, Table
from riskproof.results.reports.outlook import outlook
from riskproof.samplings import sampling_of


def findings(certificate: Certificate) -> Findings:
    """What the report says."""
    sampling = sampling_of(certificate)
    metric = metric_of(certificate, certificate.candidates)
    units = metric.units
    ranked = best_first(sampling, certificate.candidates)
    unknown = Unknown(sampling, certificate.candidates)

    def cells(c: Candidate) -> Sequence[str]:
        return units.observed_range(*unknown.risk(c)), _ranks(c)

    def interval(place: int) -> Interval:
        c = ranked[place]
        ahead = bisect_left(ranked, sampling.observed(c), hi=place, key=sampling.observed)
        return Interval(c.best_rank, 1 + ahead, c.worst_rank)

    rows = [
        Row(c.name, partial(cells, c), "strong" if c.best_rank == 1 else "plain") for c in ranked
    ]
    table = Table("Candidates", ("candidate", f"observed {metric.heading}", "true rank"), rows)
    fixed = sum(c.best_rank == c.worst_rank for c in ranked)
    number = f"{fixed:,}" if fixed else "None"
    have = "have" if fixed > 1 else "has"
    ranks = (
        f"{ranked[0].name} ranks {_ranks(ranked[0])} by {metric.noun}, where 1 is the best. "
        f"{number} of {those_listed(certificate, len(ranked))} {have} a single possible rank."
    )
    caption = "A marker is the rank on these examples, and its line holds the true rank."
    if unknown:
        caption += " Unknown results count at their worst."
    return Findings(
        verdict=_verdict(certificate, metric, ranked, unknown),
        guarantees=[Entry("Ranks", ranks)],
        sections=[
            Section(table, [Panel(f"rank by {metric.noun} (1 is the best)", interval, whole=True)])
        ],
        legend={"strong": "could rank first", "plain": "cannot rank first"},
        caption=caption,
        remarks=[
            *without_value(sampling, metric, ranked),
            *_remarks(certificate, metric, ranked, unknown),
        ],
        rows=metric.rows,
        title=metric.title,
    )


def columns(certificate: Certificate) -> dict[str, Sequence[object]]:
    """The columns of the result's frame."""
    sampling = sampling_of(certificate)
    candidates = certificate.candidates
    metric = metric_of(certificate, candidates)
    return {
        **shared_columns(sampling, candidates),
        **Unknown(sampling, candidates).columns(candidates),
        "best_rank": [c.best_rank for c in candidates],
        "worst_rank": [c.worst_rank for c in candidates],
        **value_columns(metric, observed_risks(sampling, candidates)),
    }


def _ranks(candidate: Candidate) -> str:
    """A candidate's possible ranks, such as "2 to 5"."""
    best = candidate.best_rank
    worst = candidate.worst_rank
    return f"{best:,}" if best == worst else f"{best:,} to {worst:,}"


def _verdict(
    certificate: Certificate, metric: Metric, ranked: Sequence[Candidate], unknown: Unknown
) -> str:
    """The report's opening sentence."""
    if len(ranked) == 1:
        return f"{ranked[0].name} is the only candidate listed, so there is nothing to rank."
    sure = f"With {confidence(certificate.delta)},"
    among = those_listed(certificate, len(ranked))
    first = [c for c in ranked if c.best_rank == 1]
    if len(first) == 1:
        settled = all(c.best_rank == c.worst_rank for c in ranked)
        rest = ", and every rank is settled" if settled else ""
        return f"{sure} {first[0].name} ranks first of {among} by {metric.phrase}{rest}."
    leader = f"{ranked[0].name} {unknown.did_best()}"
    if len(first) == len(ranked):
        return f"{leader}, but any of {among} could rank first by {metric.phrase}."
    return (
        f"{leader}, but {len(first):,} of {among} could rank first by {metric.phrase}. "
        f"{sure} none of the rest does."
    )


def _remarks(
    certificate: Certificate, metric: Metric, ranked: Sequence[Candidate], unknown: Unknown
) -> Iterator[Entry]:
    """The remarks on unknown results, and on whether to go on."""
    if unknown:
        widest = metric.units.amount(max(unknown.risk(c).width for c in ranked))
        yield unknown.entry(f"They leave a candidate's {metric.noun} open by up to {widest}.")
    if sampling_of(certificate).looks_again and len(ranked) > 1:
        needs = examples_to_order(certificate, ranked)
        matter = "some ranks are open"
        yield from outlook(matter, certificate.examples, needs, estimated=unknown.allows_estimates)
