"""Saying in words what a reading takes from an input."""

from collections.abc import Iterator

from riskproof.inputs.reading import Reading
from riskproof.inputs.schema import Schema
from riskproof.losses import Losses
from riskproof.messages.text import counted, quoted, quoted_list

_REPEATS = {"average": "repeats averaged", "draws": "each row an independent draw"}
_MISSING = {
    "unknown": "whatever the missing results were",
    "error": "missing results as errors",
    "exclude": "leaving out the candidates that lack results",
}
_MATCH = {"text": "comparing answers as text", "number": "comparing answers as numbers"}


def describe(losses: Losses, reading: Reading) -> str:
    """A reading in words, such as "3 candidates in 'llm', 200 examples, scores 'result'"."""
    schema = reading.schema[0]
    parts = [_candidates(losses, schema), _examples(losses, schema), _cells(schema, reading)]
    return ", ".join([*parts, *_choices(schema, reading)])


def _candidates(losses: Losses, schema: Schema) -> str:
    """The candidates that a reading finds, in words."""
    number = counted(len(losses.errors), "candidate")
    if schema.candidate:
        return f"{number} in {' and '.join(map(quoted, schema.candidate))}"
    return f"{number} ({quoted_list(list(losses.errors), 3)})"


def _examples(losses: Losses, schema: Schema) -> str:
    """The examples that a reading finds, in words."""
    words = counted(losses.examples, "example")
    if losses.clusters:
        words += f" in {counted(losses.clusters, 'cluster')} of {quoted(schema.grouping)}"
        if losses.cluster_means:
            words += " that weigh equally"
    elif schema.ids:
        words += f" by {' and '.join(map(quoted, schema.ids))}"
    return words


def _cells(schema: Schema, reading: Reading) -> str:
    """What a reading takes the cells for, in words."""
    if reading.measures:
        return f"the measures {quoted_list(list(dict.fromkeys(m.name for m in reading.measures)))}"
    value = schema.values[0]
    words: str = value.cells
    if schema.layout != "wide":
        words += f" {quoted(value.columns[0])}"
    if schema.label is not None:
        words += f" against the labels {quoted(schema.label)}"
    if value.range:
        words += f" from {value.range[0]:f} to {value.range[1]:f}"
    return f"{words} as a {reading.unit}" if reading.unit else words


def _choices(schema: Schema, reading: Reading) -> Iterator[str]:
    """A phrase for each further choice that a reading makes."""
    if reading.human is not None:
        yield f"with humans' grades in {quoted(reading.human)}"
    if reading.metric:
        yield f"the metric {reading.metric}"
    if schema.positive is not None:
        yield f"with {quoted(schema.positive)} as the positive class"
    for column, value in reading.where:
        yield f"only where {quoted(column)} is {quoted(value)}"
    if reading.sheet is not None:
        yield f"from the sheet {quoted(reading.sheet)}"
    if reading.shuffled:
        yield "taken to be in random order"
    if any(each.stopped_early for each in reading.schema):
        yield "with bounds that hold at any time"
    if reading.repeats:
        yield _REPEATS.get(reading.repeats, f"{reading.repeats} of the repeats")
    if reading.match:
        yield _MATCH[reading.match]
    if reading.missing:
        yield _MISSING[reading.missing]
    if schema.ignored:
        yield f"ignoring {quoted_list(schema.ignored, 3)}"
