"""What every harness's reader gives: runs of one model on one task, with a row for each answer."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.text import shorten

_OF_BAD_FIELDS = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)
canonical_text = json.JSONEncoder(sort_keys=True).encode
"""A text that equal values share."""


class Row(msgspec.Struct, frozen=True, gc=False):
    number: int
    """What it is called in messages."""
    id: str
    scores: Mapping[str, Any]
    """By metric. None, or no entry, is a missing result."""
    fields: Mapping[str, Any]
    """What `--where`, `--by` and `--cluster` can name."""
    question: str | None = None
    """A digest of what was asked, if the log has it."""
    context: str = ""
    """A digest of whatever else tells apart two ids of one task that have the same question."""


@dataclass(frozen=True, eq=False)
class Run:
    source: str
    model: str | Path
    """A path if the log has no name for it."""
    task: str
    rows: Sequence[Row]
    metrics: Sequence[str]
    headline: str | None = None
    """The metric to take if there are several and no option names one."""
    higher_is_better: Mapping[str, bool] = field(default_factory=dict)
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


class Harness(NamedTuple):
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
    companions: str = "(?!)"
    """A pattern for the names of the tool's other files."""
    complete: Callable[[Sequence[Any], Reading], list[Run]] = lambda runs, _: list(runs)
    """Completes the runs with what other runs, or files that they share, have to tell."""


class Log(NamedTuple):
    harness: Harness
    runs: Sequence[Run]
    doubtful: bool = False
    """Whether, beside other results, the file is more likely to be something else."""


def digest(*values: Any) -> str:
    return hashlib.blake2b(canonical_text(values).encode(), digest_size=16).hexdigest()


def metrics_of(rows: Sequence[Row]) -> list[str]:
    """In the order in which they first appear."""
    return list(dict.fromkeys(chain.from_iterable([row.scores for row in rows])))


def named_fields(
    record: Mapping[str, Any], keys: Sequence[str], names: Sequence[str]
) -> dict[str, Any]:
    """Those of the `names` that lie under the `keys`, where `a.b` is the field `b` of `a`."""
    found = {}
    for name in names:
        if name.partition(".")[0] not in keys:
            continue
        value: Any = record
        for key in name.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            found[name] = value
    return found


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
