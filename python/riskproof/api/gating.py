"""The verb `gate`, and the reading of requirements that `choose` and `plan` share with it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from msgspec import structs

from riskproof.api.certifying import check_in_kernel
from riskproof.api.loading import Request, load, load_sample
from riskproof.common import validation
from riskproof.common.settings import Settings
from riskproof.errors import InputError
from riskproof.inputs.reading import Options, Reading
from riskproof.inputs.schema import Measure, Range
from riskproof.kinds.requirements import GateResult
from riskproof.kinds.requirements.conditions import measure_for
from riskproof.kinds.requirements.objective import Objective
from riskproof.kinds.requirements.record import MAX_REQUIREMENTS, Certificate, Procedure
from riskproof.messages.text import quoted
from riskproof.requirements import Requirement, parse_measure, parse_requirement
from riskproof.requirements.mistakes import Mistake

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from riskproof.losses import Losses

Scales: TypeAlias = Mapping[str, tuple[validation.Number, validation.Number]]
"""For some columns, the least and the greatest value that there can be."""


def gate(
    data: Any,
    *,
    require: str | Sequence[str],
    baseline: str | None = None,
    scale: Scales | None = None,
    allow_undecided: bool = False,
    label: str | ArrayLike | None = None,
    scores: bool = False,
    losses: bool = False,
    names: Sequence[str] | None = None,
    X: Any = None,
    y: ArrayLike | None = None,
    delta: validation.Number = "0.05",
    tried: int | None = None,
    anytime: bool = False,
    verify: bool = False,
    **options: Unpack[Options],
) -> GateResult:
    """Say of each candidate whether it meets some requirements: passed, failed or undecided.

    With probability at least 1 - δ, every candidate that passed meets them all, and none that
    failed does. Call `require()` on the result to raise an error unless all passed.

    Args:
        require: One requirement or several, such as "precision >= 0.9", "refused <= 2%",
            "correct >= baseline - 0.02", "cost <= 1.1 * baseline" or "p95(latency) <= 4".
        baseline: The candidate that `baseline` stands for in them. It gets no verdict.
        scale: For each column that is not from 0 to 1, its least and greatest possible values,
            fixed beforehand. A quantile needs none.
        allow_undecided: Have `require()` raise an error only if a candidate failed.

    The other arguments are those of `certify`, and the data must have rows. With `by`, every group
    must meet each requirement.

    >>> rows = {"id": range(500), "correct": [1] * 460 + [0] * 40, "refused": [0] * 497 + [1] * 3}
    >>> result = gate(rows, require=["correct >= 0.85", "refused <= 2%"])
    >>> result.verdict, [row.observed for row in result.candidates[0].requirements]
    ('passed', [Decimal('0.92'), Decimal('0.006')])
    """
    settings = Settings.read("auto", delta, "0", tried, anytime)
    request = Request.of(data, label, scores, losses, names, X, y, options)
    certificate, found = judge(request, settings, require, baseline, scale)
    result = GateResult.of(certificate, counted=True, notes=found.notes)
    result = structs.replace(result, allow_undecided=bool(allow_undecided))
    return check_in_kernel(result) if verify else result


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

    texts = (
        [require] if isinstance(require, str) or not isinstance(require, Collection) else require
    )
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


def _parsed(texts: Sequence[str], available: Collection[str] | None) -> list[Requirement]:
    """The different requirements among these. One that is given twice takes no second test."""
    validation.whole("the number of requirements", len(texts), 1, MAX_REQUIREMENTS)
    return list(dict.fromkeys(parse_requirement(text, available) for text in texts))


def _offered(request: Request) -> list[str] | None:
    """The metrics that an input has, if it can be opened. No measure has an empty name."""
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
