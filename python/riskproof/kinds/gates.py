"""The limit that a release gate is given."""

from collections.abc import Iterator
from decimal import Context, Decimal
from typing import Any, Literal

from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.messages.keywords import as_keywords
from riskproof.requirements import Measure, Requirement
from riskproof.requirements.records import plain
from riskproof.results.envelope import Envelope

_EXACT = Context(prec=4 * validation.MAX_PLACES)


class GateOnRange(InputError):
    """A limit on the loss scale was given for results that have a range."""

    readings: tuple[tuple[str, dict[str, Any]], ...] = ()
    """What the limit may have meant, each with the arguments with which `gate` says that."""

    def __str__(self) -> str:
        lines = [super().__str__()]
        for words, keywords in self.readings:
            lines += [f"To {words}:", f"    riskproof.gate(data, {as_keywords(keywords)})"]
        return "\n".join(lines)


def gate_limit(
    certificate: Envelope,
    name: str,
    limit: validation.Number,
    *,
    baseline: str | None = None,
    only: str | None = None,
) -> Decimal:
    """Read the limit called `name`, which is on the loss scale from 0 to 1.

    With a range the report is on another scale, so a limit in its units would be misread. The limit
    is either on every candidate's difference from a `baseline`, or on `only` one candidate.
    """
    reading = certificate.reading
    if reading is None or reading.range is None:
        return validation.proportion(name, limit)
    low, high = reading.range
    error = GateOnRange(
        f"--{name.replace('_', '-')} is on the scale from 0 to 1, but these results are on the "
        f"range {low:f} to {high:f}, so it would not mean what the report says. Use gate, which "
        "takes a requirement in your own units"
    )
    subject = {"only": only} if baseline is None else {"baseline": baseline}
    scale = {_measure_name(reading): (plain(low), plain(high))}
    error.readings = tuple(
        (words, {"require": [str(requirement)], "scale": scale, **subject})
        for words, requirement in _meanings(
            reading, validation.as_decimal(limit), baseline is not None
        )
    )
    raise error


def _measure_name(reading: Reading) -> str:
    """What a requirement calls the results that were read."""
    if reading.schema and reading.schema[0].layout != "wide":
        return reading.schema[0].counted[0]
    return reading.value or ("score" if reading.cells == "scores" else "loss")


def _meanings(
    reading: Reading, limit: Decimal, relative: bool
) -> Iterator[tuple[str, Requirement]]:
    """The requirements that a limit may stand for: in the results' units, or on the loss scale."""
    assert reading.range is not None
    if not (limit.is_finite() and limit >= 0):
        return
    low, high = reading.range
    rising = reading.cells == "scores"
    measure = Measure(_measure_name(reading))
    span = _EXACT.subtract(high, low)
    comparison: Literal[">=", "<="] = ">=" if rising else "<="

    def worse_by(amount: Decimal) -> Requirement:
        """The requirement to be at most so much worse than the baseline, or the best end."""
        offset = amount.copy_negate() if rising else amount
        if relative:
            return Requirement(measure, comparison, offset, Decimal(1))
        return Requirement(measure, comparison, _EXACT.add(high if rising else low, offset))

    if limit < span and span != 1:
        yield f"read {plain(limit)} as a loss in your own units", worse_by(limit)
    if limit < 1:
        amount = _EXACT.multiply(limit, span)
        yield f"read it as a share of the range, which makes {plain(amount)}", worse_by(amount)
