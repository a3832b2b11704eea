"""What the report says when one of the candidates that meet the requirements is to be chosen."""

import math
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from functools import partial

from riskproof.kinds.requirements import report
from riskproof.kinds.requirements.cells import Cells
from riskproof.kinds.requirements.objective import Objective
from riskproof.kinds.requirements.record import Candidate, Certificate
from riskproof.kinds.requirements.record import Row as Tested
from riskproof.kinds.requirements.tables import all_cells
from riskproof.messages.text import confidence, counted, quoted
from riskproof.requirements.records import plain
from riskproof.results.reports.content import Emphasis, Entry, Findings, Row, Section, Table

NAMED_LACKS = 3
OBJECTIVE_DIGITS = 5


def findings(certificate: Certificate) -> Findings:
    """What the report on a choice says: the findings of a gate, led by the choice."""
    assert certificate.objective is not None
    objective = Objective.parse(certificate.objective)
    gated = report.findings(certificate)
    return gated._replace(
        verdict=_verdict(certificate),
        guarantees=[],
        sections=[Section(_candidates(certificate, objective), []), *gated.sections[1:]],
        remarks=[*_remarks(certificate, objective), *gated.remarks],
    )


def reason(certificate: Certificate) -> str:
    """Why nothing was chosen."""
    nearest = certificate.candidates[_nearest(certificate)]
    return f"no candidate is shown to meet the requirements; the nearest is {quoted(nearest.name)}"


def _passed(certificate: Certificate) -> list[Candidate]:
    """The candidates that passed."""
    return [candidate for candidate in certificate.candidates if candidate.verdict == "passed"]


def _verdict(certificate: Certificate) -> str:
    """The report's opening sentences."""
    required = report.required(certificate)
    others = len(_passed(certificate)) - 1
    if certificate.selected is None:
        return f"NONE PASSED. These examples do not show that any candidate meets {required}."
    text = (
        f"Choose {certificate.selected}. With {confidence(certificate.delta)}, it meets {required}"
    )
    if others == 1:
        text += ", and so does the other candidate that passed"
    elif others:
        text += f", and so do the {others:,} other candidates that passed"
    return f"{text}."


def _remarks(certificate: Certificate, objective: Objective) -> Iterator[Entry]:
    """Why this candidate was chosen or, if none passed, what the nearest lacks."""
    if certificate.selected is None:
        position = _nearest(certificate)
        unmet = [each for each in all_cells(certificate)[position] if each.row.verdict != "passed"]
        lacks = [_lack(cells) for cells in unmet[:NAMED_LACKS]]
        if unmet[NAMED_LACKS:]:
            lacks.append(f"{counted(len(unmet) - NAMED_LACKS, 'more row')} did not pass.")
        yield Entry("Nearest", f"It is {certificate.candidates[position].name}. {' '.join(lacks)}")
        return
    [chosen] = (each for each in certificate.candidates if each.name == certificate.selected)
    best = "highest" if objective.maximize else "lowest"
    yield Entry(
        "Objective",
        f"Of the candidates that passed, it has the {best} observed {objective.measure}, "
        f"{_figure(chosen.objective)}. That figure is not guaranteed, nor that it is the {best}.",
    )


def _lack(cells: Cells) -> str:
    """What stands between one row and a pass."""
    row = cells.row
    group = "" if row.group is None else f" in the group {quoted(row.group)}"
    text = (
        f"For {row.requirement}{group}, {cells.trial.condition.figure} is observed at "
        f"{cells.observed}. Its limit is {cells.limit}, and must be {cells.target}."
    )
    if cells.trial.looks_met(cells.position) and cells.examples_needed is not None:
        text += f" About {cells.examples_needed:,} examples would show it."
    return text


def _shortfall(row: Tested, rising: bool) -> float:
    """How far a row's bound is from its target, in units of the bound's own margin.

    It is at most 0 for a pass, and below 1 if the observed value meets the target. It nears 1 as
    the margin grows, so that is the value of a quantile with no limit.
    """
    upper_bound = row.lower if rising else row.upper
    if upper_bound is None:
        return math.inf if row.observed is None else 1
    missing = float(row.target) - float(upper_bound)
    if not rising:
        missing = -missing
    if missing <= 0:
        return 0
    margin = 0 if row.observed is None else abs(float(row.observed) - float(upper_bound))
    return missing / margin if margin else math.inf


def _shortfalls(certificate: Certificate) -> list[float]:
    """For each candidate, that of its worst row."""
    groups = certificate.groups
    rising = [each.requirement.at_least for each in certificate.conditions() for _ in groups]
    return [max(map(_shortfall, each.requirements, rising)) for each in certificate.candidates]


def _nearest(certificate: Certificate) -> int:
    """The position of the candidate that came nearest to passing."""
    shortfalls = _shortfalls(certificate)
    return shortfalls.index(min(shortfalls))


def _figure(value: Decimal | None) -> str:
    """A value of the objective, as text."""
    return "none" if value is None else plain(Context(prec=OBJECTIVE_DIGITS).plus(value))


def _candidates(certificate: Certificate, objective: Objective) -> Table:
    """The table of candidates: those that passed from the best, then the rest from the nearest."""

    def cells(candidate: Candidate) -> Sequence[str]:
        passed = sum(row.verdict == "passed" for row in candidate.requirements)
        # A choice claims only passes, and "undecided" would read oddly beside a row that failed.
        verdict = "passed" if candidate.verdict == "passed" else "not passed"
        if candidate.name == certificate.selected:
            verdict = "selected"
        rows = f"{passed:,} of {len(candidate.requirements):,}"
        return [verdict, rows, _figure(candidate.objective)]

    def merit(candidate: Candidate) -> float:
        if candidate.objective is None:
            return -math.inf
        return float(candidate.objective) if objective.maximize else -float(candidate.objective)

    def emphasis(candidate: Candidate) -> Emphasis:
        if candidate.name == certificate.selected:
            return "strong"
        return "plain" if candidate.verdict == "passed" else "faint"

    names = [candidate.name for candidate in certificate.candidates]
    shortfall = dict(zip(names, _shortfalls(certificate), strict=True))
    others = [candidate for candidate in certificate.candidates if candidate.verdict != "passed"]
    ordered = [
        *sorted(_passed(certificate), key=merit, reverse=True),
        *sorted(others, key=lambda candidate: shortfall[candidate.name]),
    ]
    headings = ("candidate", "verdict", "rows passed", f"observed {objective.measure}")
    rows = [Row(each.name, partial(cells, each), emphasis(each)) for each in ordered]
    return Table("Candidates", headings, rows)
