"""What every harness's reader gives: runs of one model on one task, with a row for each answer."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from riskproof.errors import InputError
from riskproof.inputs.reading import Reading, Recount
from riskproof.inputs.schema import Cells
from riskproof.messages.text import shorten

_OF_BAD_FIELDS = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)
_SORTED = msgspec.json.Encoder(order="sorted")
canonical_text = json.JSONEncoder(sort_keys=True).encode
"""A text that equal values share."""


USAGE = ("cost", "tokens", "seconds")
"""What an answer took. `--value` can name these, unless a metric has the same name."""


class Question(msgspec.Struct, frozen=True, gc=False):
    """Digests of what an id asks."""

    text: str
    """Of the part that every run logs alike. One id may not have two."""
    whole: str | None
    """Of all its content, or None if the log has a placeholder or a file's name for some of it."""
    context: str = ""
    """Of whatever else tells apart two ids of one task that have the same content."""


class Row(msgspec.Struct, frozen=True, gc=False):
    """One answer."""

    number: int
    """What it is called in messages."""
    id: str
    scores: Mapping[str, Any]
    """By metric, as the harness recorded them. None, or no entry, is a missing result."""
    fields: Mapping[str, Any]
    """What options name, and what the checks look at."""
    question: Question | None = None
    void: bool = False
    """Whether its results are missing whatever its scores say, as when the judge failed."""
    usage: Mapping[str, Any] | None = None
    """What it took, by the names in `USAGE`."""


class Figure(NamedTuple):
    """What a harness's own summary says of a metric."""

    metric: str
    value: float
    variant: str | None = None
    """The filter, or the like, that it is for."""
    where: tuple[tuple[str, str], ...] = ()
    """The fields of the answers that it covers, such as their split."""
    statistic: str | None = None
    """Its name, unless it is a mean."""
    reducer: str | None = None
    """What made one score of an example's repeats, unless they were averaged."""


class Direction(NamedTuple):
    """Which way of a metric is better."""

    cells: Cells
    quantity: str | None = None
    """What the cells are, if the harness fixes that. No option can then turn them round."""


@dataclass(frozen=True, eq=False)
class Run:
    """One model's answers to one task, and what the harness says of them."""

    source: str
    model: str | Path
    """A path if the log has no name for it."""
    task: str
    rows: Sequence[Row]
    metrics: Sequence[str]
    """The likeliest comes first."""
    headline: str | None = None
    """The metric that the harness itself puts first, if it names one."""
    directions: Mapping[str, Direction] = field(default_factory=dict)
    usage: Sequence[str] = ()
    """Those of `USAGE` that some of its rows record."""
    figures: Sequence[Figure] = ()
    drawn_from: float = 0
    """The size of the data set, unless the harness drew from it at random. It is infinite if the
    log says only that it has a part."""
    stopped_early: bool = False
    """Whether the results decided which answers were asked for."""
    label: str = ""
    """Tells it from another run of the task, and sorts in order of time if it can."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The model's, which hold for every task."""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """The task's."""
    notes: Sequence[str] = ()

    @cached_property
    def ids(self) -> set[str]:
        return {row.id for row in self.rows}


def _as_they_are(runs: Sequence[Any], others: Sequence[str], reading: Reading) -> list[Run]:
    return list(runs)


class Harness(NamedTuple):
    """A tool that writes logs, and its words for their parts."""

    name: str
    candidate: str = "model"
    example: str = "question"
    id: str = "id"
    """The column of the tool's own ids."""
    counter: str | None = None
    """The field that numbers repeats."""
    variant: str | None = None
    """A field that tells apart ways to score one example, of which just one is read."""
    usual_variant: str | None = None
    reruns_are_repeats: bool = False
    """If not, each run of a task by one model is a candidate."""
    has_own_grades: bool = False
    """Whether a task may tell it that "no" is the right answer, whose scores are then losses."""
    companions: str = "(?!)"
    """A pattern for the names of the tool's other files."""
    complete: Callable[[Sequence[Any], Sequence[str], Reading], list[Run]] = _as_they_are
    """Completes the runs with what other runs, and the input's other files, have to tell."""


class Log(NamedTuple):
    """The runs in one file."""

    harness: Harness
    runs: Sequence[Run]
    doubtful: bool = False
    """Whether, beside other results, the file is more likely to be something else."""


_Run = TypeVar("_Run", bound=Run)


def canonical_bytes(value: Any) -> bytes:
    """Bytes that equal values share. They are quicker to make than `canonical_text`."""
    try:
        return _SORTED.encode(value)
    except UnicodeEncodeError:  # a lone surrogate, which Python's JSON can hold
        return canonical_text(value).encode()


def digest(*values: Any) -> str:
    return hashlib.blake2b(canonical_bytes(values), digest_size=16).hexdigest()


def metrics_of(rows: Sequence[Row]) -> list[str]:
    """The names of the scores, in the order in which they first appear."""
    return list(dict.fromkeys(chain.from_iterable([row.scores for row in rows])))


def usage_of(rows: Sequence[Row]) -> list[str]:
    """Those of `USAGE` that some of the rows record."""
    recorded = [row.usage for row in rows if row.usage]
    return [name for name in USAGE if any(usage.get(name) is not None for usage in recorded)]


def grouped(runs: Iterable[_Run], key: Callable[[_Run], object]) -> list[list[_Run]]:
    groups = defaultdict[object, list[_Run]](list)
    for run in runs:
        groups[key(run)].append(run)
    return list(groups.values())


def predates_schemas(reading: Reading) -> bool:
    """Whether this is the recount of a certificate that stores no schema, and so fewer choices."""
    return isinstance(reading, Recount) and not reading.schema


@contextmanager
def as_log(source: str, harness: Harness) -> Iterator[None]:
    """A field that is absent, or of another type than the tool writes, ends in one of these."""
    try:
        yield
    except (InputError, UnicodeDecodeError):
        raise
    except _OF_BAD_FIELDS as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(
            f"cannot read {source} as a log of {harness.name}: {shorten(cause, 200)}"
        ) from None
