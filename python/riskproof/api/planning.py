"""How many examples are enough: by the sample-complexity theorems, or as a pilot suggests."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Unpack, overload

import msgspec

from riskproof.api.gating import Scales, judge
from riskproof.api.loading import Request, load_sample
from riskproof.common import validation
from riskproof.common.settings import Settings
from riskproof.errors import InputError
from riskproof.inputs.reading import Options, Reading
from riskproof.kinds.requirements.estimate import GateEstimate, gate_estimate
from riskproof.messages.text import confidence, counted, printable_json
from riskproof.results.reports.roles import roles_note
from riskproof.results.reports.terminal import entries

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from riskproof.kinds.selection import Certificate
    from riskproof.losses import Losses

_AS_MANY_MISSING = "The estimate allows for the same share of unknown results as in the pilot."


class _Answer(msgspec.Struct, frozen=True):
    def to_json(self) -> str:
        """The fields as JSON, with every decimal as a string."""
        fields = msgspec.structs.asdict(self)
        fields.pop("gap_in_words", None)  # only the report has it
        document = json.dumps(fields, indent=1, default=lambda number: f"{number:f}")
        return printable_json(document + "\n")


class SampleSize(_Answer, frozen=True):
    """What `plan` returns without a pilot. It prints as a report."""

    examples: int
    """This many examples are enough."""
    tried: int
    gap: Decimal
    delta: Decimal
    realizable: bool

    def __repr__(self) -> str:
        candidates = counted(self.tried, "candidate")
        if self.realizable:
            claim = f"any of {candidates} that makes no error has true risk at most {self.gap:f}"
            caveat = "It says nothing of a candidate that makes an error."
        else:
            claim = (
                f"the one of {candidates} with the fewest errors is within {self.gap:f} "
                "of the best in true risk"
            )
            caveat = "This is the worst case: similar or accurate candidates need far fewer."
        assumptions = "The examples are independent draws, and the candidates are fixed beforehand."
        return entries(
            [
                ("Examples", f"{self.examples:,} are enough"),
                ("Guarantee", f"With {confidence(self.delta)}, {claim}. {caveat}"),
                ("Assumes", assumptions),
            ]
        )


class SampleEstimate(_Answer, frozen=True):
    """What `plan` makes of a pilot. It is no guarantee, and prints as a report."""

    examples: int
    """About this many fresh ones are needed, if a standard error of each lead was luck."""
    examples_if_leads_hold: int
    """And this many, if the winner leads each rival by as much as in the pilot."""
    pilot_examples: int
    tried: int
    gap: Decimal
    delta: Decimal
    notes: tuple[str, ...] = ()
    """How the pilot was read."""
    estimate: bool = True
    """It tells this JSON from that of a guarantee."""
    gap_in_words: str | None = None
    """The gap in the pilot's metric, such as "1 point of the best in accuracy"."""

    def __repr__(self) -> str:
        within = self.gap_in_words or f"{self.gap:f} of the best in true risk"
        aim = (
            f"certify the winner of these {self.tried:,} candidates within {within}, "
            f"with {confidence(self.delta)}"
        )
        basis = (
            f"This is no guarantee. It scales a pilot of {counted(self.pilot_examples, 'example')}"
        )
        if self.examples_if_leads_hold < self.examples:
            basis += (
                ", and allows that part of the winner's lead was luck. If the whole lead "
                f"holds, about {self.examples_if_leads_hold:,} would do"
            )
        return entries(
            [
                ("Estimate", f"About {counted(self.examples, 'fresh example')} should {aim}."),
                ("Basis", f"{basis}."),
                ("Assumes", "The new examples are drawn as the pilot's were."),
                *([("Input", " ".join(self.notes))] if self.notes else []),
            ]
        )


@overload
def plan(
    pilot: Any,
    *,
    require: str | Sequence[str],
    baseline: str | None = ...,
    scale: Scales | None = ...,
    tried: int | None = ...,
    delta: validation.Number = ...,
    label: str | ArrayLike | None = ...,
    scores: bool = ...,
    losses: bool = ...,
    names: Sequence[str] | None = ...,
    X: Any = ...,
    y: ArrayLike | None = ...,
    **options: Unpack[Options],
) -> GateEstimate: ...
@overload
def plan(
    *, tried: int, gap: validation.Number, delta: validation.Number = ..., realizable: bool = ...
) -> SampleSize: ...
@overload
def plan(
    pilot: Any,
    *,
    gap: validation.Number,
    tried: int | None = ...,
    delta: validation.Number = ...,
    realizable: bool = ...,
    label: str | ArrayLike | None = ...,
    scores: bool = ...,
    losses: bool = ...,
    names: Sequence[str] | None = ...,
    X: Any = ...,
    y: ArrayLike | None = ...,
    **options: Unpack[Options],
) -> SampleEstimate: ...
def plan(
    pilot: Any = None,
    *,
    gap: validation.Number | None = None,
    require: str | Sequence[str] | None = None,
    baseline: str | None = None,
    scale: Scales | None = None,
    tried: int | None = None,
    delta: validation.Number = "0.05",
    realizable: bool = False,
    label: str | ArrayLike | None = None,
    scores: bool = False,
    losses: bool = False,
    names: Sequence[str] | None = None,
    X: Any = None,
    y: ArrayLike | None = None,
    **options: Unpack[Options],
) -> SampleSize | SampleEstimate | GateEstimate:
    """The examples that bring the selected candidate within `gap` of the best, or pass a gate.

    For any `tried` candidates, 2 log(2K/δ) / gap² are enough. With `realizable`, the examples after
    which every candidate that has made no error has true risk at most `gap`: log(K/δ) / gap.

    >>> plan(tried=100, gap=0.02).examples, plan(tried=100, gap=0.02, realizable=True).examples
    (41471, 381)

    With a `pilot`, an estimate of the fresh examples on which `certify` would report that gap for
    the pilot's candidates. It is read as `certify` reads its data, and must have rows.

    >>> pilot = {"a": [1] * 20 + [0] * 280, "b": [0] * 6 + [1] * 19 + [0] * 275}
    >>> plan(pilot, gap=0.01, losses=True).examples
    1700

    With a `pilot` and `require` in place of `gap`, an estimate of the fresh examples on which
    `gate` would pass. `require`, `baseline` and `scale` are those of `gate`.

    >>> plan(pilot, require="loss <= baseline + 0.04", baseline="a", losses=True).examples
    190
    """
    request = Request.of(pilot, label, scores, losses, names, X, y, options)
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
    if not gap:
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
    needed, hoped = (projection.examples(float(gap), lucky=lucky) for lucky in (True, False))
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
    precise = Context(prec=500)  # more than the digits of any δ and any answer together
    ratio = precise.divide(tried if realizable else 2 * tried, delta)
    logarithm = Fraction(precise.ln(ratio)) + Fraction(1, 10**490)
    needed = logarithm / Fraction(gap) if realizable else 2 * logarithm / Fraction(gap) ** 2
    return SampleSize(math.ceil(needed), tried, gap, delta, realizable)
