"""The tables and the plot of a certificate of requirements."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from riskproof.kinds.requirements.cells import Cells
from riskproof.kinds.requirements.record import Candidate, Certificate
from riskproof.kinds.requirements.trials import trials_of
from riskproof.results.reports.content import Emphasis, Panel, Row, Section, Table

EMPHASES: Mapping[str, Emphasis] = {"failed": "adverse", "undecided": "plain", "passed": "strong"}
"""In the order in which long tables list them."""
FEW_CANDIDATES = 5
"""Up to so many each get a table. Otherwise, or with groups, each requirement gets one."""
ESTIMATED_ROWS = 50
"""Each estimate takes a search, so in one table only so many rows get one."""


def all_cells(certificate: Certificate) -> list[list[Cells]]:
    """For each candidate, its rows."""
    trials = trials_of(certificate)
    found = []
    for position, candidate in enumerate(certificate.candidates):
        rows = zip(trials, candidate.requirements, strict=True)
        found.append([Cells(certificate, trial, position, row) for trial, row in rows])
    return found


def sections(certificate: Certificate, cells: Sequence[Sequence[Cells]]) -> list[Section]:
    """A table of the candidates, and then those of the rows."""
    summary = Section(_summary(certificate), [])
    if certificate.groups != [None] or len(cells) > FEW_CANDIDATES:
        return [summary, *by_requirement(certificate, cells)]
    tables = [
        _table(f"Requirements for {rows[0].candidate}", "requirement", rows, _figure)
        for rows in cells
    ]
    return [summary, *(Section(table, []) for table in tables)]


def by_requirement(certificate: Certificate, cells: Sequence[Sequence[Cells]]) -> list[Section]:
    """For each requirement, the rows of every candidate and group, on one axis."""
    groups = len(certificate.groups)
    found = []
    heading, name = _naming(certificate)
    order = list(EMPHASES)
    for place, text in enumerate(certificate.requirements):
        rows = [row for own in cells for row in own[place * groups : (place + 1) * groups]]
        rows.sort(key=lambda each: order.index(each.row.verdict))
        condition = rows[0].trial.condition
        in_percent = condition.requirement.percent
        panel = Panel(
            axis=f"{condition.figure}, in %" if in_percent else condition.figure,
            interval=partial(lambda own, line: own[line].interval, rows),
            target=float(condition.target) * (100 if in_percent else 1),
        )
        title = (
            f"{text} (shown as {condition.figure})" if condition.requirement.uses_baseline else text
        )
        found.append(Section(_table(title, heading, rows, name), [panel]))
    return found


def _figure(cells: Cells) -> str:
    """The name of the figure that a row shows."""
    return cells.trial.condition.figure


def _naming(certificate: Certificate) -> tuple[str, Callable[[Cells], str]]:
    """What tells the rows of one requirement apart: a heading, and the name of each."""
    if certificate.groups == [None]:
        return "candidate", lambda cells: cells.candidate
    if len(certificate.candidates) == 1:
        return "group", lambda cells: str(cells.row.group)
    return "candidate: group", lambda cells: f"{cells.candidate}: {cells.row.group}"


def _table(title: str, heading: str, rows: Sequence[Cells], name: Callable[[Cells], str]) -> Table:
    """A table of some rows, each called by `name`."""
    undecided = [place for place, cells in enumerate(rows) if cells.row.verdict == "undecided"]
    estimated = set(undecided[:ESTIMATED_ROWS])

    def texts(place: int) -> list[str]:
        cells = rows[place]
        shown = [cells.observed, cells.limit, cells.target, cells.row.verdict]
        if undecided:
            shown.append(cells.needs if place in estimated else "")
        return shown

    headings = [heading, "observed", "limit", "target", "verdict"]
    if undecided:
        headings.append("needs")
    lines = [
        Row(name(cells), partial(texts, place), EMPHASES[cells.row.verdict])
        for place, cells in enumerate(rows)
    ]
    return Table(title, headings, lines)


def _summary(certificate: Certificate) -> Table:
    """The table of candidates, with how many rows of each verdict they have."""

    def texts(candidate: Candidate) -> list[str]:
        verdicts = Counter(row.verdict for row in candidate.requirements)
        counts = [verdicts["passed"], verdicts["failed"], verdicts["undecided"]]
        return [candidate.verdict, *(f"{count:,}" for count in counts)]

    order = list(EMPHASES)
    candidates = sorted(certificate.candidates, key=lambda c: order.index(c.verdict))
    headings = ("candidate", "verdict", "rows passed", "failed", "undecided")
    rows = [Row(c.name, partial(texts, c), EMPHASES[c.verdict]) for c in candidates]
    return Table("Candidates", headings, rows)
