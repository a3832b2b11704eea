"""Testing requirements on an input, which `gate`, `choose` and `plan` all do."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

from riskproof.api.loading import Request, load, load_sample
from riskproof.common import validation
from riskproof.common.settings import Settings
from riskproof.common.validation import Number
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.inputs.schema import Measure, Range
from riskproof.kinds.requirements.conditions import measure_for
from riskproof.kinds.requirements.objective import Objective
from riskproof.kinds.requirements.record import MAX_REQUIREMENTS, Certificate, Procedure
from riskproof.messages.text import quoted
from riskproof.requirements import Requirement, parse_measure, parse_requirement
from riskproof.requirements.mistakes import Mistake

if TYPE_CHECKING:
    from riskproof.losses import Losses


Scales: TypeAlias = Mapping[str, tuple[Number, Number]]
"""For some columns, the least and the greatest value that there can be."""


def judge(
    request: Request,
    settings: Settings,
    require: str | Sequence[str],
    baseline: str | None,
    scale: Scales | None,
    procedure: Procedure = "gate",
    objective: Objective | None = None,
) -> tuple[Certificate, Losses]:
    """The certificate of some requirements on an input, and the losses that were read."""
    from riskproof.inputs.refusal import UnknownMeasure
    from riskproof.kinds.requirements.counting import Question
    from riskproof.kinds.requirements.search import strongest

    texts = listed(require)
    try:
        requirements = _parsed(texts, None)
    except Mistake:
        _parsed(texts, _offered(request))  # the same mistake, with the metrics that there are
        raise
    scales = _scales(scale or {}, requirements, objective)
    measures = [measure_for(requirement, scales) for requirement in requirements]
    if objective is not None:
        measures.append(objective.counted)
    question = Question(
        requirements, None if baseline is None else str(baseline), procedure, objective
    )

    def search(found: Losses, settings: Settings, reading: Reading) -> Certificate:
        return strongest(found, question, settings, reading)

    stored = Reading(measures=tuple(dict.fromkeys(measures)))
    try:
        return load_sample(request, settings, search, "requirements", stored)
    except UnknownMeasure as unknown:
        # Point at the name, where it was written.
        for text, requirement in zip(texts, map(parse_requirement, texts), strict=True):
            if requirement.measure.name == unknown.name:
                parse_requirement(text, unknown.offered)
        if objective is not None:
            parse_measure(str(objective.measure), unknown.offered)
        raise


def listed(require: str | Sequence[str]) -> Sequence[str]:
    """One requirement or several, as a sequence. The parser refuses whatever is not text."""
    if isinstance(require, str) or not isinstance(require, Collection):
        return [require]
    return require


def _parsed(texts: Sequence[str], available: Collection[str] | None) -> list[Requirement]:
    """The different requirements among these. One that is given twice takes no second test."""
    validation.whole("the number of requirements", len(texts), 1, MAX_REQUIREMENTS)
    return list(dict.fromkeys(parse_requirement(text, available) for text in texts))


def _offered(request: Request) -> list[str] | None:
    """The metrics that an input has, or None if it cannot be opened.

    No measure has an empty name, so the refusal of one lists them all.
    """
    from riskproof.inputs.refusal import UnknownMeasure

    try:
        load(request, Reading(measures=(Measure(""),)), lambda *_: None)
    except UnknownMeasure as unknown:
        return unknown.offered
    except InputError:
        pass
    return None


def _scales(
    scale: Scales, requirements: Sequence[Requirement], objective: Objective | None
) -> dict[str, Range]:
    """The range of each column for which the caller gives one."""
    if not isinstance(scale, Mapping):
        raise InputError("scale must map columns to pairs, such as {'latency': (0, 60)}")
    named = {requirement.measure.name for requirement in requirements}
    if objective is not None:
        named.add(objective.measure.name)
    scales = {}
    for name, ends in scale.items():
        if name not in named:
            raise InputError(f"--scale is given for {quoted(name)}, which no requirement names")
        own = Reading().updated({"range": ends}).range
        if own is not None:
            scales[name] = own
    return scales
