"""What the report on a selection says."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial

from riskproof.kinds.frames import interval_columns, value_columns
from riskproof.kinds.missing import Observed, Unknown, observed_in, without_value
from riskproof.kinds.selection import forecast
from riskproof.kinds.selection.record import Candidate, Certificate, Group
from riskproof.kinds.shown import (
    best_first,
    metric_of,
    observed_risks,
    scored_on,
    shared_columns,
    those_listed,
)
from riskproof.messages.text import confidence, counted, quoted
from riskproof.metrics import Metric
from riskproof.metrics.units import Units
from riskproof.results.reports.content import (
    Emphasis,
    Entry,
    Findings,
    Gate,
    Interval,
    Panel,
    Row,
    Section,
    Table,
)
from riskproof.results.reports.outlook import outlook, roughly
from riskproof.samplings import sampling_of

LEGEND: Mapping[Emphasis, str] = {
    "strong": "selected",
    "plain": "contender",
    "faint": "not a contender",
}


def findings(certificate: Certificate, wanted_gap: Decimal | None = None) -> Findings:
    """What the report says. `wanted_gap` is that of a race, which its certificate does not keep."""
    metric = metric_of(certificate, certificate.candidates)
    sampling = sampling_of(certificate)
    ranked = best_first(sampling, certificate.candidates)
    unknown = Unknown(sampling, certificate.candidates)
    sections = [_candidates(certificate, metric, ranked, unknown)]
    caption = f"A marker is the observed {metric.noun}, and its line holds the true one."
    if unknown:
        caption += " Unknown results count at their worst, and in a lead in the rival's favour."
    if len(sections[0].panels) > 1:
        caption += (
            " On the right, each rival is compared with the selected candidate on the same "
            "examples. Its line runs from its observed lead to the most that it could lead by, and "
            "a contender's passes zero. An arrow is off the scale, and a rival with no line was "
            "ruled out on the left. These lines explain the gap, but are not among the guarantees."
        )
    if certificate.groups:
        sections.append(_groups(certificate, metric))
    verdict = _verdict(certificate, metric, ranked[0], unknown)
    if wanted_gap is not None:
        verdict = f"{_race_ending(certificate, metric.units, wanted_gap)} {verdict}"
    return Findings(
        verdict=verdict,
        guarantees=list(_guarantees(certificate, metric, unknown)),
        sections=sections,
        legend=LEGEND,
        caption=caption,
        remarks=[
            *without_value(sampling, metric, ranked),
            *_remarks(certificate, metric.units, ranked, unknown),
        ],
        rows=metric.rows,
        title=metric.title,
    )


def columns(certificate: Certificate) -> dict[str, Sequence[object]]:
    """The columns of the result's frame."""
    sampling = sampling_of(certificate)
    candidates = certificate.candidates
    metric = metric_of(certificate, candidates)
    contenders = set(certificate.contenders)
    return {
        **shared_columns(sampling, candidates),
        **Unknown(sampling, candidates).columns(candidates),
        "lower": [float(c.lower) for c in candidates],
        "upper": [float(c.upper) for c in candidates],
        "selected": [c.name == certificate.selected for c in candidates],
        "contender": [c.name in contenders for c in candidates],
        **value_columns(metric, observed_risks(sampling, candidates)),
        **interval_columns(metric, [c.lower for c in candidates], [c.upper for c in candidates]),
    }


def gate(certificate: Certificate, most: Decimal) -> Gate:
    """Whether the selected candidate's risk is shown to be at most this, and why."""
    metric = metric_of(certificate, certificate.candidates)
    winner = certificate.winner
    units = metric.units
    passed = winner.upper <= most
    places = units.places_beside(winner.upper, most, units.places(winner.lower, winner.upper))
    shown = "shown" if passed else "only shown"
    reason = (
        f"for the selected candidate, {quoted(winner.name)}, the {metric.phrase} is {shown} to be "
        f"{units.at_worst(winner.upper, places)}, and the gate asks for {units.required(most)}"
    )
    if passed and len(certificate.candidates) > 1:
        reason += "; no other was tested, so use compare to catch a regression"
    return Gate(passed, reason)


def _is_best(certificate: Certificate) -> bool:
    """Whether the claims show that no listed candidate is better than the selected one."""
    return not certificate.excess_risk or certificate.contenders == (certificate.selected,)


def _race_ending(certificate: Certificate, units: Units, wanted_gap: Decimal) -> str:
    """Whether a race reached its gap, as a sentence."""
    gap = f"its gap of {units.gap(wanted_gap) if wanted_gap else 0}"
    if certificate.excess_risk <= wanted_gap:
        return f"The race reached {gap}."
    return f"The race did not reach {gap}."


def _verdict(certificate: Certificate, metric: Metric, leader: Candidate, unknown: Unknown) -> str:
    """The report's opening sentences. `leader` has the lowest observed risk."""
    winner = certificate.winner
    listed = len(certificate.candidates)
    sure = f"With {confidence(certificate.delta)},"
    units = metric.units
    places = units.places(winner.lower, winner.upper)
    bound = f"{metric.phrase} is {units.at_worst(winner.upper, places)}"
    if listed == 1:
        name = "the candidate" if winner.name == "candidate" else winner.name
        return f"{sure} {name}'s {bound}."
    if _is_best(certificate):
        best = f"the best of {those_listed(certificate, listed)}, or tied for best"
        return f"{sure} {winner.name} is {best}, and its {bound}."
    gap = units.gap(certificate.excess_risk)
    if certificate.pool:  # a race seeks no more than this
        among = those_listed(certificate, listed)
        return f"{sure} {winner.name} is within {gap} of the best of {among}, and its {bound}."
    sampling = sampling_of(certificate)
    ahead = sampling.observed(winner) == sampling.observed(leader)
    others = len(set(certificate.contenders) - {winner.name})
    return (
        f"{winner.name} {unknown.did_best() if ahead else 'was selected'}, but "
        f"{counted(others, 'other')} could be better. {sure} it is within "
        f"{gap} of the best, and its {bound}."
    )


def _guarantees(certificate: Certificate, metric: Metric, unknown: Unknown) -> Iterator[Entry]:
    """The winner's risk and, where there is anything to compare, its gap and the contenders."""
    winner = certificate.winner
    listed = len(certificate.candidates)
    units = metric.units
    places = units.places(winner.lower, winner.upper)
    seen = f"observed {units.observed_range(*unknown.risk(winner), places)}"
    is_share_of_errors = metric.counts_errors and not sampling_of(certificate).reweighs
    if isinstance(winner.errors, int) and is_share_of_errors:
        errors = counted(winner.errors, "error") if winner.is_whole else f"{winner.total()} errors"
        seen += f", or {errors} in {counted(scored_on(certificate, winner), 'example')}"
    interval = units.interval(winner.lower, winner.upper, places)
    yield Entry("Selected", f"{winner.name}: true {metric.noun} {interval} ({seen})")
    gap = f"at most {units.gap(certificate.excess_risk)} behind the best"
    if listed > 1:
        among = those_listed(certificate, listed)
        contenders = len(certificate.contenders)
        best = f"none: it is the best of {among}, or tied for best"
        yield Entry("Gap to best", best if _is_best(certificate) else f"{gap} of {among}")
        which = "of which at least one" if contenders > 1 else "which"
        yield Entry("Contenders", f"{contenders:,}, {which} is the best of {among}")
    elif certificate.covers_unlisted and not _leaves_out(certificate):
        yield Entry("Gap to best", f"{gap} tried, provided that none of them made fewer errors")
    worst = certificate.worst_group
    if worst:
        noun = sampling_of(certificate).group_noun()
        bound = units.at_worst(worst.upper, units.places(worst.lower, worst.upper))
        yield Entry(
            f"Worst {noun}",
            f"{worst.name} has the weakest guarantee: there, as in each {noun} of the sample, "
            f"the {metric.name} of {winner.name} is {bound}",
        )


def _leaves_out(certificate: Certificate) -> bool:
    """Whether the input may have candidates that are not listed, and that made fewer errors."""
    reading = certificate.reading
    return bool(reading and (reading.only or reading.exclude or reading.missing == "exclude"))


def _remarks(
    certificate: Certificate, units: Units, ranked: Sequence[Candidate], unknown: Unknown
) -> Iterator[Entry]:
    """The remarks on unknown results, on the rule of selection, and on adding examples."""
    others = set(certificate.contenders) - {certificate.selected}
    rivals = [c for c in ranked if c.name in others]
    if unknown:
        yield unknown.entry(_effect_of_unknown(certificate, units, rivals, unknown))
    if certificate.eta:
        yield Entry(
            "Rule",
            f"the first candidate within {certificate.eta:f} of the lowest observed risk, on the "
            "loss scale from 0 to 1, is selected",
        )
    if certificate.pool:  # a race stops at its gap, whether or not the best is decided
        return
    if sampling_of(certificate).looks_again:
        if len(certificate.candidates) > 1:
            needs = []
            if not _is_best(certificate):
                needs = forecast.examples_to_decide(certificate, rivals)
            matter = "another could be better"
            yield from outlook(
                matter, certificate.examples, needs, estimated=unknown.allows_estimates
            )
    elif rivals and unknown.allows_estimates:
        yield from _estimate(certificate, rivals[0])


def _estimate(certificate: Certificate, closest: Candidate) -> Iterator[Entry]:
    """About how many fresh examples would halve the gap, if that is worth saying."""
    examples = forecast.examples_to_halve_gap(certificate, closest)
    if examples:
        fresh = sampling_of(certificate).fresh_examples()
        yield Entry(
            "Estimate",
            f"{roughly(examples)} {fresh} might halve the gap (no guarantee)",
        )


def _effect_of_unknown(
    certificate: Certificate, units: Units, rivals: Sequence[Candidate], unknown: Unknown
) -> str:
    """A sentence on how much unknown results widen the winner's interval, and the gap."""
    winner = certificate.winner
    own = unknown.risk(winner).width
    width = Fraction(winner.upper) - Fraction(winner.lower)
    effect = f"They account for none of the interval of {winner.name}"
    if own:
        effect = (
            f"They account for {units.part_of(own, width)} that the interval of {winner.name} spans"
        )
    in_gap = max((own + unknown.risk(rival).width for rival in rivals), default=0)
    in_gap = min(Fraction(in_gap), Fraction(certificate.excess_risk))
    if in_gap:
        effect += f", and for up to {units.amount(in_gap)} of the gap"
    return f"{effect}."


def _candidates(
    certificate: Certificate, metric: Metric, ranked: Sequence[Candidate], unknown: Unknown
) -> Section:
    """The table and the plot of all the candidates."""
    units = metric.units
    sampling = sampling_of(certificate)
    winner = certificate.winner
    leads = forecast.Leads(certificate)
    places = units.places(winner.lower, winner.upper)
    contenders = set(certificate.contenders)
    uneven = len({scored_on(certificate, c) for c in ranked}) > 1

    def cells(c: Candidate) -> Sequence[str]:
        examples = [f"{scored_on(certificate, c):,}"] if uneven else []
        return (
            *examples,
            units.observed_range(*unknown.risk(c), places),
            units.interval(c.lower, c.upper, places),
            "yes" if c.name in contenders else "no",
        )

    def emphasis(c: Candidate) -> Emphasis:
        if c is winner:
            return "strong"
        return "plain" if c.name in contenders else "faint"

    def risk(place: int) -> Interval:
        c = ranked[place]
        return units.drawn(c.lower, sampling.observed(c), c.upper)

    def lead(place: int) -> Interval:
        observed, most = leads.of(ranked[place])
        return units.drawn_gain(observed, observed, most)

    rows = [Row(c.name, partial(cells, c), emphasis(c)) for c in ranked]
    panels = [Panel(units.axis(metric.noun), risk)]
    if certificate.paired and certificate.witness and len(ranked) > 1:
        axis = units.difference_axis("lead over the selected one")
        panels.append(Panel(axis, lead, signed=True, zoomed=True))
    sizes = ["examples"] if uneven else []
    headings = ("candidate", *sizes, "observed", f"true {metric.heading}", "contender")
    return Section(Table("Candidates", headings, rows), panels)


def _groups(certificate: Certificate, metric: Metric) -> Section:
    """The table and the plot of the selected candidate in each group, the weakest first."""
    worst = certificate.worst_group
    histograms = certificate.winner.histogram
    assert worst is not None and histograms is not None
    sampling = sampling_of(certificate)
    noun = sampling.group_noun()
    units = metric.units
    places = units.places(worst.lower, worst.upper)
    of_groups = sampling.of_groups(histograms)
    found = zip(certificate.groups, certificate.layers, of_groups, strict=True)
    parts = [
        (group, stratum.examples, observed_in(sampling, histogram))
        for group, stratum, histogram in found
    ]
    parts.sort(key=lambda part: part[0].upper, reverse=True)

    def cells(group: Group, examples: int, observed: Observed) -> Sequence[str]:
        true = units.interval(group.lower, group.upper, places)
        return f"{examples:,}", units.observed_range(*observed, places), true

    def risk(place: int) -> Interval:
        group, _, observed = parts[place]
        return units.drawn(group.lower, observed.most, group.upper)

    rows = [
        Row(group.name, partial(cells, group, n, seen), "adverse" if group is worst else "plain")
        for group, n, seen in parts
    ]
    title = f"The selected candidate in each {noun}, worst first"
    return Section(
        Table(title, (noun, "examples", "observed", f"true {metric.group_heading}"), rows),
        [Panel(units.axis(metric.name), risk)],
    )
