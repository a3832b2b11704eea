"""What the report on a ranking says."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from riskproof.kinds.design import Design
from riskproof.kinds.ranking.forecast import examples_to_order
from riskproof.kinds.ranking.record import Candidate, Certificate
from riskproof.kinds.shown import field, units_of
from riskproof.reports.content import Entry, Findings, Interval, Panel, Row, Section, Table
from riskproof.reports.outlook import outlook
from riskproof.text import confidence


def findings(certificate: Certificate) -> Findings:
    design, units = Design(certificate), units_of(certificate, certificate.candidates)
    observed = {c.name: design.observed(c) for c in certificate.candidates}
    ranked = sorted(certificate.candidates, key=lambda candidate: observed[candidate.name])
    risks = sorted(observed.values())
    rows = [
        Row(
            c.name,
            (units.observed(observed[c.name]), _ranks(c)),
            "strong" if c.best_rank == 1 else "plain",
        )
        for c in ranked
    ]
    lines = [
        Interval(c.best_rank, 1 + bisect_left(risks, observed[c.name]), c.worst_rank)
        for c in ranked
    ]
    table = Table("Candidates", ("candidate", f"observed {units.noun}", "true rank"), rows)
    fixed = sum(c.best_rank == c.worst_rank for c in ranked)
    ranks = (
        f"{ranked[0].name} ranks {_ranks(ranked[0])} by {units.noun}, where 1 is the best. "
        f"{f'{fixed:,}' if fixed else 'None'} of {field(certificate, len(ranked))} "
        f"{'have' if fixed > 1 else 'has'} a single possible rank."
    )
    return Findings(
        verdict=_verdict(certificate, ranked),
        guarantees=[Entry("Ranks", ranks)],
        sections=[Section(table, [Panel("rank (1 is the best)", lines, whole=True)])],
        legend={"strong": "could rank first", "plain": "cannot rank first"},
        caption="A marker is the rank on these examples, and its line holds the true rank.",
        remarks=list(_remarks(certificate, ranked)),
    )


def columns(certificate: Certificate) -> dict[str, Sequence[object]]:
    design, candidates = Design(certificate), certificate.candidates
    return {
        "name": [c.name for c in candidates],
        "errors": [float(c.errors) for c in candidates],
        "observed": [float(design.observed(c)) for c in candidates],
        "best_rank": [c.best_rank for c in candidates],
        "worst_rank": [c.worst_rank for c in candidates],
    }


def _ranks(candidate: Candidate) -> str:
    best, worst = candidate.best_rank, candidate.worst_rank
    return f"{best:,}" if best == worst else f"{best:,} to {worst:,}"


def _verdict(certificate: Certificate, ranked: Sequence[Candidate]) -> str:
    if len(ranked) == 1:
        return f"{ranked[0].name} is the only candidate listed, so there is nothing to rank."
    sure, among = f"With {confidence(certificate.delta)},", field(certificate, len(ranked))
    first = [c for c in ranked if c.best_rank == 1]
    if len(first) == 1:
        settled = all(c.best_rank == c.worst_rank for c in ranked)
        rest = ", and every rank is settled" * settled
        return f"{sure} {first[0].name} ranks first of {among}{rest}."
    if len(first) == len(ranked):
        return f"{ranked[0].name} did best, but any of {among} could rank first."
    return (
        f"{ranked[0].name} did best, but {len(first):,} of {among} could rank first. "
        f"{sure} no other does."
    )


def _remarks(certificate: Certificate, ranked: Sequence[Candidate]) -> Iterator[Entry]:
    if certificate.sampling == "anytime" and ranked[1:]:
        needs = examples_to_order(certificate, ranked)
        yield from outlook("some ranks are open", certificate.examples, certificate.pool, needs)
