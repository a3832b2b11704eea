"""What the report on a selection says."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from riskproof.kinds.counts import each_layer
from riskproof.kinds.design import Design
from riskproof.kinds.selection import forecast
from riskproof.kinds.selection.record import Certificate
from riskproof.kinds.shown import field, scored_on, units_of
from riskproof.reports.content import Emphasis, Entry, Findings, Panel, Row, Section, Table
from riskproof.reports.outlook import outlook, roughly
from riskproof.reports.units import Units, by_class
from riskproof.text import confidence, counted

STANDINGS: Mapping[Emphasis, str] = {
    "strong": "selected",
    "plain": "contender",
    "faint": "not a contender",
}


def findings(certificate: Certificate) -> Findings:
    units = units_of(certificate, certificate.candidates)
    leads = forecast.leads(certificate)
    sections = [_candidates(certificate, units, leads)]
    caption = f"A marker is the observed {units.noun}, and its line holds the true one."
    if sections[0].panels[1:]:
        caption += (
            " On the right, each rival is compared with the selected candidate on the same "
            "examples. Its line runs from its observed lead to the most that it could lead by, and "
            "a contender's passes zero. An arrow is off the scale, and a rival with no line was "
            "ruled out on the left. These lines explain the gap, but are not among the guarantees."
        )
    if certificate.groups:
        sections.append(_groups(certificate, units))
    return Findings(
        verdict=_verdict(certificate, units),
        guarantees=list(_guarantees(certificate, units)),
        sections=sections,
        legend=STANDINGS,
        caption=caption,
        remarks=list(_remarks(certificate, leads)),
    )


def columns(certificate: Certificate) -> dict[str, Sequence[object]]:
    design, candidates = Design(certificate), certificate.candidates
    contenders = set(certificate.contenders)
    return {
        "name": [c.name for c in candidates],
        "errors": [float(c.errors) for c in candidates],
        "observed": [float(design.observed(c)) for c in candidates],
        "lower": [float(c.lower) for c in candidates],
        "upper": [float(c.upper) for c in candidates],
        "selected": [c.name == certificate.selected for c in candidates],
        "contender": [c.name in contenders for c in candidates],
    }


def _is_best(certificate: Certificate) -> bool:
    """Whether the claims make the selected candidate a best one of those listed."""
    return not certificate.excess_risk or certificate.contenders == (certificate.selected,)


def _verdict(certificate: Certificate, units: Units) -> str:
    winner, listed = certificate.winner, len(certificate.candidates)
    sure = f"With {confidence(certificate.delta)},"
    bound = (
        f"{units.noun} is {units.at_worst(winner.upper, units.places(winner.lower, winner.upper))}"
    )
    if listed == 1:
        return f"{sure} {'the ' * (winner.name == 'candidate')}{winner.name}'s {bound}."
    if _is_best(certificate):
        best = f"the best of {field(certificate, listed)}, or tied for best"
        return f"{sure} {winner.name} is {best}, and its {bound}."
    design = Design(certificate)
    ahead = design.observed(winner) == min(map(design.observed, certificate.candidates))
    others = len(set(certificate.contenders) - {winner.name})
    return (
        f"{winner.name} {'did best' if ahead else 'was selected'}, but "
        f"{counted(others, 'other')} could be better. {sure} it is within "
        f"{units.gap(certificate.excess_risk)} of the best, and its {bound}."
    )


def _guarantees(certificate: Certificate, units: Units) -> Iterator[Entry]:
    """The winner's risk and, where there is anything to compare, its gap and the contenders."""
    winner, listed = certificate.winner, len(certificate.candidates)
    places = units.places(winner.lower, winner.upper)
    design = Design(certificate)
    seen = f"observed {units.observed(design.observed(winner), places)}"
    if isinstance(winner.errors, int) and units.percent and not certificate.groups:
        errors = counted(winner.errors, "error") if winner.counted else f"{winner.total()} errors"
        seen += f", or {errors} in {counted(scored_on(design, winner), 'example')}"
    interval = units.interval(winner.lower, winner.upper, places)
    yield Entry("Selected", f"{winner.name}: true {units.noun} {interval} ({seen})")
    gap = f"at most {units.gap(certificate.excess_risk)} behind the best"
    if listed > 1:
        among = field(certificate, listed)
        gap = "none: it is the best" if _is_best(certificate) else gap
        yield Entry("Gap to best", f"{gap} of {among}{', or tied' * _is_best(certificate)}")
        yield Entry(
            "Contenders", f"{len(certificate.contenders):,} of {among}, including a best one"
        )
    elif certificate.covers_unlisted and not _leaves_out(certificate):
        yield Entry("Gap to best", f"{gap} tried, provided that none of them made fewer errors")
    if worst := certificate.worst_group:
        noun, measure = _group_words(certificate, units)
        bound = units.at_worst(worst.upper, units.places(worst.lower, worst.upper))
        yield Entry(
            f"Worst {noun}",
            f"{worst.name} has the weakest guarantee: there, as in every {noun}, "
            f"the {measure} of {winner.name} is {bound}",
        )


def _leaves_out(certificate: Certificate) -> bool:
    """Whether the input may have candidates that are not listed, and that made fewer errors."""
    reading = certificate.reading
    return bool(reading and (reading.only or reading.exclude or reading.missing == "exclude"))


def _remarks(certificate: Certificate, leads: forecast.Leads) -> Iterator[Entry]:
    if certificate.eta:
        yield Entry(
            "Rule",
            f"the first candidate within {certificate.eta:f} of the lowest observed risk, on the "
            "loss scale from 0 to 1, is selected",
        )
    if certificate.sampling == "anytime":
        if len(certificate.candidates) > 1:
            needs = [] if _is_best(certificate) else forecast.examples_to_decide(certificate, leads)
            yield from outlook(
                "another could be better", certificate.examples, certificate.pool, needs
            )
    elif examples := forecast.examples_to_halve_gap(certificate, leads):
        alike = ", in clusters like these," * bool(certificate.clusters)
        yield Entry(
            "Estimate",
            f"{roughly(examples)} fresh examples{alike} might halve the gap (no guarantee)",
        )


def _candidates(certificate: Certificate, units: Units, leads: forecast.Leads) -> Section:
    """From the best observed down."""
    design, winner = Design(certificate), certificate.winner
    lengths = {name: lead.examples for name, lead in leads.items()}
    observed = {c.name: design.observed(c) for c in certificate.candidates}
    ranked = sorted(certificate.candidates, key=lambda candidate: observed[candidate.name])
    places, contenders = units.places(winner.lower, winner.upper), set(certificate.contenders)
    uneven = len(set(lengths.values())) > 1
    rows = [
        Row(
            c.name,
            (
                *[f"{lengths[c.name]:,}"] * uneven,
                units.observed(observed[c.name], places),
                units.interval(c.lower, c.upper, places),
                "yes" if c.name in contenders else "no",
            ),
            "strong" if c is winner else "plain" if c.name in contenders else "faint",
        )
        for c in ranked
    ]
    panels = [Panel(units.axis, [units.drawn(c.lower, observed[c.name], c.upper) for c in ranked])]
    if certificate.paired and certificate.witness and ranked[1:]:
        lines = [
            units.drawn_gain(seen, seen, most) for _, seen, most in (leads[c.name] for c in ranked)
        ]
        axis = f"lead over the selected one{', in' * units.percent}{units.points}"
        panels.append(Panel(axis, lines, signed=True, zoomed=True))
    headings = ("candidate", *["examples"] * uneven, "observed", f"true {units.noun}", "contender")
    return Section(Table("Candidates", headings, rows), panels)


def _group_words(certificate: Certificate, units: Units) -> tuple[str, str]:
    """What a group is called, and what is measured in one."""
    return ("class", "recall") if by_class(certificate.reading) else ("group", units.noun)


def _groups(certificate: Certificate, units: Units) -> Section:
    """The selected candidate in each, from the weakest guarantee up."""
    worst, histograms = certificate.worst_group, certificate.winner.histogram
    assert worst is not None and histograms is not None
    noun, measure = _group_words(certificate, units)
    places, rows, lines = units.places(worst.lower, worst.upper), [], []
    parts = zip(certificate.groups, certificate.layers, each_layer(histograms), strict=True)
    for group, layer, histogram in sorted(parts, key=lambda part: part[0].upper, reverse=True):
        observed = Fraction(histogram.loss().most, layer.examples)
        cells = (
            f"{layer.examples:,}",
            units.observed(observed, places),
            units.interval(group.lower, group.upper, places),
        )
        rows.append(Row(group.name, cells, "adverse" if group is worst else "plain"))
        lines.append(units.drawn(group.lower, observed, group.upper))
    title = f"The selected candidate in each {noun}, worst first"
    return Section(
        Table(title, (noun, "examples", "observed", f"true {measure}"), rows),
        [Panel(units._replace(noun=measure).axis, lines)],
    )
