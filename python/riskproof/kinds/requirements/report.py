"""What the report on requirements says."""

from collections import Counter
from collections.abc import Iterator, Sequence

from riskproof.kinds.requirements.cells import NO_FIGURE, Cells
from riskproof.kinds.requirements.conditions import is_quantile
from riskproof.kinds.requirements.record import Certificate, Verdict, overall
from riskproof.kinds.requirements.tables import EMPHASES, all_cells, by_requirement, sections
from riskproof.kinds.shown import metric_of
from riskproof.messages.text import confidence, counted, quoted, quoted_list
from riskproof.results.reports.content import Entry, Findings
from riskproof.samplings import sampling_of
from riskproof.samplings.groups import NAMED_GROUPS

NAMED_ROWS = 4
CAPTION = (
    "A marker is the observed value, the ends of its line are its two limits, and the dashed line "
    "is the target. Each limit is to be taken on its own."
)
OPENINGS = {"passed": "Passed", "failed": "FAILED", "undecided": "UNDECIDED"}


def findings(certificate: Certificate) -> Findings:
    """What the report says."""
    cells = all_cells(certificate)
    rows = [row for own in cells for row in own]
    sure = confidence(certificate.delta)
    return Findings(
        verdict=_verdict(certificate),
        guarantees=list(_failures(rows)),
        sections=sections(certificate, cells),
        legend={emphasis: verdict for verdict, emphasis in EMPHASES.items()},
        caption=CAPTION,
        remarks=list(_remarks(certificate, rows)),
        rows=_rows_read(certificate),
        title=population(certificate),
        preamble=f"A row passes if its limit meets its target. Each limit has {sure} on its own, "
        "but not together with the others.",
        plotted=by_requirement(certificate, cells),
        sampled=_sampled(certificate),
    )


def columns(certificate: Certificate) -> dict[str, Sequence[object]]:
    """The columns of the result's frame."""
    pairs = [(c, row) for c in certificate.candidates for row in c.requirements]
    found: dict[str, Sequence[object]] = {
        "name": [candidate.name for candidate, _ in pairs],
        "requirement": [row.requirement for _, row in pairs],
    }
    if certificate.groups != [None]:
        found["group"] = [row.group for _, row in pairs]
    for key in ("observed", "lower", "upper", "target", "value", "baseline"):
        figures = [getattr(row, key) for _, row in pairs]
        found[key] = [float("nan") if figure is None else float(figure) for figure in figures]
    found["verdict"] = [row.verdict for _, row in pairs]
    found["candidate_verdict"] = [candidate.verdict for candidate, _ in pairs]
    return found


def reason(certificate: Certificate, verdict: str) -> str:
    """Why the gate has this verdict, which is "failed" or "undecided"."""
    candidates = [c for c in certificate.candidates if c.verdict == verdict]
    rows = [row for row in candidates[0].requirements if row.verdict == verdict]
    first = (rows or candidates[0].requirements)[0]
    state = "failed" if verdict == "failed" else "is undecided on"
    text = f"{quoted(candidates[0].name)} {state} {quoted(first.requirement)}"
    if first.group is not None:
        text += f" in the group {quoted(first.group)}"
    if len(rows) > 1:
        text += f", and {counted(len(rows) - 1, 'more row')}"
    if len(candidates) > 1:
        text += f"; {len(candidates):,} candidates in all are marked {verdict}"
    return text


def population(certificate: Certificate, which: str = "each") -> str:
    """What the requirements are about, if that is not the mean over all examples."""
    words = []
    if certificate.groups != [None]:
        groups = counted(len(certificate.groups), "group")
        listed = quoted_list(certificate.groups, NAMED_GROUPS)
        words.append(f"in {which} of the {groups} in the sample ({listed})")
    words += [sampling_of(certificate.envelope(each)).population() for each in certificate.samples]
    words += [*_meanings(certificate), _rows_read(certificate)]
    return " ".join(filter(None, dict.fromkeys(words)))


def _meanings(certificate: Certificate) -> Iterator[str]:
    """What the options make of the names in the requirements, where those alone do not say."""
    reading = certificate.reading
    assert reading is not None
    for condition in certificate.conditions():
        value = reading.schema[0].values[condition.measure]
        if value.positive is not None:
            yield f"for the class {quoted(value.positive)}"
        if value.is_judged:
            human = quoted(value.human)
            judge = quoted(value.columns[0])
            yield f"with the humans' grades ({human}) in place of {judge}"
        if reading.pass_rate(value):
            yield f"taking {reading.repeats} in {quoted(condition.requirement)}"


def _rows_read(certificate: Certificate) -> str:
    """Which rows of the input were read, in words."""
    sample = certificate.samples[0]
    return metric_of(certificate.envelope(sample), sample.totals).rows


def required(certificate: Certificate, which: str = "each") -> str:
    """The requirements with their population and their baseline, as a verdict names them."""
    texts = certificate.requirements
    named = f"the requirement {texts[0]}"
    if len(texts) > 1:
        named = f"{which} of the {len(texts)} requirements ({'; '.join(texts)})"
    text = " ".join(filter(None, [named, population(certificate, which)]))
    if any(condition.requirement.uses_baseline for condition in certificate.conditions()):
        text += f", with {certificate.baseline} as the baseline"
    return text


def _verdict(certificate: Certificate) -> str:
    """The report's opening: the overall verdict, and then the finding."""
    verdicts = [candidate.verdict for candidate in certificate.candidates]
    return f"{OPENINGS[overall(verdicts)]}. {_finding(certificate, Counter(verdicts))}."


def _finding(certificate: Certificate, counts: Counter[Verdict]) -> str:
    """How many candidates passed, failed or are undecided, in words."""
    sure = f"With {confidence(certificate.delta)},"
    total = counts.total()
    passed = counts["passed"]
    failed = counts["failed"]
    undecided = counts["undecided"]

    def subject(number: object) -> str:
        several = f"{number} of the {total:,} candidates"
        return certificate.candidates[0].name if total == 1 else several

    if not passed and not failed:
        return f"These examples do not show whether {subject('any')} meets {required(certificate)}"
    if passed:
        verb = "meets" if passed == 1 else "meet"
        text = f"{sure} {subject(f'{passed:,}')} {verb} {required(certificate)}"
        if failed:
            text += f", and {failed:,} {'does' if failed == 1 else 'do'} not"
    else:
        verb = "misses" if failed == 1 else "miss"
        text = f"{sure} {subject(f'{failed:,}')} {verb} {required(certificate, 'at least one')}"
    if undecided:
        text += f". The other {undecided:,} {'is' if undecided == 1 else 'are'} undecided"
    return text


def _subject(cells: Cells) -> str:
    """Whose row it is, such as "new in the group 'fr'"."""
    group = cells.row.group
    return cells.candidate if group is None else f"{cells.candidate} in the group {quoted(group)}"


def _failures(rows: Sequence[Cells]) -> Iterator[Entry]:
    """The limits on which the first few rows failed. The tables show those of the other side."""
    failed = [cells for cells in rows if cells.row.verdict == "failed"]
    for place, cells in enumerate(failed[:NAMED_ROWS]):
        figure = cells.trial.condition.figure
        text = f"For {_subject(cells)}, {figure} is {cells.opposite_limit} (target {cells.target})."
        if place == NAMED_ROWS - 1 and failed[NAMED_ROWS:]:
            text += f" {counted(len(failed) - NAMED_ROWS, 'more row')} failed."
        yield Entry("Failed", text)


def _remarks(certificate: Certificate, rows: Sequence[Cells]) -> Iterator[Entry]:
    """The remarks on observed values, missing ones, and the examples still needed."""
    observed = list(_own_values(rows))
    if 0 < len(observed) <= NAMED_ROWS:
        yield Entry("Observed", " ".join(observed))
    valueless = [cells for cells in rows if cells.row.observed is None]
    if valueless:
        first = valueless[0]
        cause = "none of these examples counts toward it. A row with no value is undecided"
        if is_quantile(first.trial.condition.requirement):
            cause = "it falls among the missing results"
        figure = first.trial.condition.figure
        yield Entry("No value", f"For {_subject(first)}, {figure} has no value, as {cause}.")
    if any(cells.limit == NO_FIGURE for cells in rows):
        text = f"A limit of '{NO_FIGURE}' means that too few results are known to bound a quantile."
        yield Entry("No limit", text)
    unknown = [cells.trial.unknown for cells in rows if cells.position == 0]
    if any(unknown):
        effect = "More examples do not narrow that range."
        if any(is_quantile(cells.trial.condition.requirement) for cells in rows):
            effect += " A quantile shows only its worse end."
        yield next(filter(None, unknown)).entry(effect)
    if any(cells.row.verdict == "undecided" for cells in rows):
        yield Entry("Estimate", _about_needs(certificate))


def _own_values(rows: Sequence[Cells]) -> Iterator[str]:
    """A sentence for each candidate and group, on the two measures behind each difference."""
    values: dict[str, dict[str, None]] = {}
    for cells in rows:
        row = cells.row
        measure = cells.trial.condition.requirement.measure
        if row.value is None or row.baseline is None:
            continue
        own, baseline = (cells.nearest(each, signed=False) for each in (row.value, row.baseline))
        values.setdefault(_subject(cells), {})[f"{measure} {own} (baseline {baseline})"] = None
    for subject, texts in values.items():
        yield f"For {subject}: {', '.join(texts)}."


def _about_needs(certificate: Certificate) -> str:
    """What the column 'needs' means, and how to add examples safely."""
    where = "in all" if certificate.groups == [None] else "in that group"
    if sampling_of(certificate).looks_again:
        advice = "It is safe to add examples and look again."
    else:
        advice = "Gate on a fresh sample; to add to one instead, give --anytime from the start."
    return (
        f"Under 'needs' is about how many examples {where} would decide a row if its observed "
        f"value held, or ? if no practical number would. That is no guarantee. {advice}"
    )


def _sampled(certificate: Certificate) -> tuple[str, str]:
    """What the samples are, and what the theorem assumes of them."""
    samplings = [sampling_of(certificate.envelope(sample)) for sample in certificate.samples]
    assumed = " ".join(dict.fromkeys(sampling.assumption() for sampling in samplings))
    assumed += " So were the requirements and their scales."
    if certificate.groups == [None]:
        return "; ".join(dict.fromkeys(sampling.description() for sampling in samplings)), assumed
    described = f"{counted(certificate.examples, 'example')}, and each group is tested alone"
    if samplings[0].looks_again:
        described += "; the result holds whenever you stop"
        assumed += " Every group had an example at the first look."
    return described, f"Within each group, {assumed[0].lower()}{assumed[1:]}"
