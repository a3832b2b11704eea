"""The verb `plan`: how many examples are enough, by a theorem or as a pilot suggests."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Unpack, overload

from riskproof.api.docstrings import with_arguments_of
from riskproof.api.gating import gate
from riskproof.api.judging import Scales, judge
from riskproof.api.loading import InputOptions, Request, load_sample
from riskproof.api.sample_sizes import SampleEstimate, SampleSize
from riskproof.common import validation
from riskproof.common.hints import ArrayLike
from riskproof.common.settings import Settings
from riskproof.common.validation import Number
from riskproof.errors import InputError
from riskproof.inputs.reading import Match, Missing, Reading, Unit
from riskproof.inputs.schema import MetricName
from riskproof.kinds.requirements.estimate import GateEstimate, gate_estimate
from riskproof.results.reports.roles import roles_note

if TYPE_CHECKING:
    from riskproof.kinds.selection import Certificate
    from riskproof.losses import Losses


_AS_MANY_MISSING = "The estimate allows for the same share of unknown results as in the pilot."


@overload
def plan(*, tried: int, gap: Number, delta: Number = ..., realizable: bool = ...) -> SampleSize: ...
@overload
def plan(
    pilot: Any,
    *,
    gap: Number,
    tried: int | None = ...,
    delta: Number = ...,
    realizable: bool = ...,
    **options: Unpack[InputOptions],
) -> SampleEstimate: ...
@overload
def plan(
    pilot: Any,
    *,
    require: str | Sequence[str],
    baseline: str | None = ...,
    scale: Scales | None = ...,
    tried: int | None = ...,
    delta: Number = ...,
    **options: Unpack[InputOptions],
) -> GateEstimate: ...
@with_arguments_of(gate)
def plan(
    pilot: Any = None,
    *,
    gap: Number | None = None,
    require: str | Sequence[str] | None = None,
    baseline: str | None = None,
    scale: Scales | None = None,
    tried: int | None = None,
    delta: Number = "0.05",
    realizable: bool = False,
    label: str | ArrayLike | None = None,
    scores: bool = False,
    losses: bool = False,
    range: tuple[Number, Number] | None = None,
    metric: MetricName | None = None,
    positive: object = None,
    names: Sequence[str] | None = None,
    X: Any = None,
    y: ArrayLike | None = None,
    id: str | Sequence[str] | None = None,
    candidate: str | Sequence[str] | None = None,
    value: str | None = None,
    human: str | ArrayLike | None = None,
    ignore: str | Sequence[str] | None = None,
    only: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    where: Mapping[str, object] | None = None,
    missing: Missing | None = None,
    repeats: str | None = None,
    by: str | ArrayLike | None = None,
    cluster: str | ArrayLike | None = None,
    cluster_size: int | None = None,
    examples: int | None = None,
    unit: Unit | None = None,
    places: int | None = None,
    match: Match | None = None,
    shuffled: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> SampleSize | SampleEstimate | GateEstimate:
    """Say how many examples bring the selected candidate within `gap` of the best, or pass a gate.

    Without a pilot the answer is a guarantee: for any K candidates, 2 log(2K/δ) / gap² examples
    are enough. With one it is an estimate, of the fresh examples on which `certify` would report
    that gap for the pilot's candidates, or on which `gate` would pass. The arguments that are
    shared with those two mean the same.

    Args:
        pilot: The results so far, in any form that `certify` takes but a leaderboard.
        gap: The gap in true risk to reach, from 0 to 1. Give either this or `require`.
        require: The requirements to pass, as `gate` takes them. They need a pilot.
        tried: How many candidates K will be tried. By default, those in the pilot.
        realizable: Give instead the examples after which every candidate that has made no error
            has true risk at most `gap`: log(K/δ) / gap. It takes no pilot.
        metric: What is measured of predictions, as for `certify`. Leave it out with `require`.
        by: The group of each example: a column's name, or an array. Each group weighs equally, or
            with `require` must meet each requirement.

    Returns:
        A `SampleSize` without a pilot, a `SampleEstimate` for a pilot and a gap, and a
        `GateEstimate` for requirements.

    Raises:
        InputError: The pilot or an argument is malformed, or no number of examples would do.

    >>> plan(tried=100, gap=0.02).examples, plan(tried=100, gap=0.02, realizable=True).examples
    (41471, 381)
    >>> pilot = {"a": [1] * 20 + [0] * 280, "b": [0] * 6 + [1] * 19 + [0] * 275}
    >>> plan(pilot, gap=0.01, losses=True).examples
    1700
    >>> plan(pilot, require="loss <= baseline + 0.04", baseline="a", losses=True).examples
    190
    """
    request = Request.of(pilot, locals())
    if (gap is None) == (require is None):
        raise InputError("give either --gap, to plan for certify, or --require, to plan for gate")
    if require is not None:
        if pilot is None or realizable:
            raise InputError(
                "--require needs a pilot and no --realizable: the examples that a gate takes "
                "depend on how far the candidates are from its targets"
            )
        settings = Settings.read("auto", delta, "0", tried)
        certificate, found = judge(request, settings, require, baseline, scale)
        return gate_estimate(certificate, (roles_note(certificate.reading), *found.notes))
    if baseline is not None or scale is not None:
        raise InputError("--baseline and --scale describe requirements, so they need --require")
    assert gap is not None
    gap = validation.proportion("gap", gap)
    if gap == 0:
        raise InputError("gap must be above 0: no number of examples closes it")
    if pilot is None:
        if request.describes_data:
            raise InputError("the reading options describe a pilot, but none was given")
        if tried is None:
            raise InputError("give a pilot table, or the number of candidates with --tried")
        return _guaranteed(validation.tried(tried), gap, validation.delta(delta), realizable)
    if realizable:
        raise InputError("--realizable holds for any candidates, so it takes --tried and no pilot")
    return _from_pilot(request, gap, Settings.read("auto", delta, "0", tried))


def _from_pilot(request: Request, gap: Decimal, settings: Settings) -> SampleEstimate:
    """The examples on which candidates like the pilot's would reach a gap."""
    from riskproof.kinds.selection.projection import Projection
    from riskproof.kinds.selection.search import strongest
    from riskproof.kinds.shown import metric_of

    def search(found: Losses, settings: Settings, reading: Reading) -> Certificate:
        if not found.has_rows or len(found.errors) < 2:
            raise InputError(
                "a pilot needs the results of two or more candidates on each example; "
                "without one, give --tried alone"
            )
        return strongest(found, settings, reading)

    certificate, found = load_sample(request, settings, search)
    projection = Projection(certificate, found)
    if projection.has_unknown and projection.floor >= gap:
        raise InputError(
            f"no number of examples gives a gap of {gap:f} if as many results are missing as in "
            f"the pilot, where they alone leave a gap of about {projection.floor:.3g}; fill them "
            "in, or ask for a wider gap"
        )
    needed = projection.examples(float(gap), lucky=True)
    hoped = projection.examples(float(gap), lucky=False)
    if needed is None or hoped is None:
        raise InputError(f"a gap of {gap:f} would take over {validation.MAX_EXAMPLES:,} examples")
    notes = [roles_note(certificate.reading), *found.notes]
    if projection.has_unknown:
        notes.append(_AS_MANY_MISSING)
    metric = metric_of(certificate, certificate.candidates)
    return SampleEstimate(
        needed,
        min(hoped, needed),
        found.examples,
        certificate.tried,
        gap,
        settings.delta,
        tuple(notes),
        gap_in_words=f"{metric.units.allowed(gap)} of the best in {metric.phrase}",
    )


def _guaranteed(tried: int, gap: Decimal, delta: Decimal, realizable: bool) -> SampleSize:
    """The examples that the sample-complexity theorems ask for."""
    precise = Context(prec=500)  # more than the digits of any δ and any answer together
    ratio = precise.divide(tried if realizable else 2 * tried, delta)
    logarithm = Fraction(precise.ln(ratio)) + Fraction(1, 10**490)
    needed = logarithm / Fraction(gap) if realizable else 2 * logarithm / Fraction(gap) ** 2
    return SampleSize(math.ceil(needed), tried, gap, delta, realizable)
