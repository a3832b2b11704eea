"""Summaries of how rows share their keys. Each is taken on one part, and those of parts add up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskproof.inputs.arrays import strings, to_numpy
from riskproof.inputs.cells import ABSENT
from riskproof.inputs.count.keys import Groups
from riskproof.inputs.count.part import CANDIDATE, EXAMPLE, GROUP, Part
from riskproof.inputs.names import SUMMARY
from riskproof.shards import Additive


class Pair(NamedTuple):
    """A row and an earlier one, with their cells in some column."""

    row: int
    text: str
    earlier_row: int
    earlier: str


@dataclass
class Census(Additive):
    """Which examples each candidate has. It is taken on parts that each have all the rows of their
    examples. Candidates go by name, and a wide table has one, whose name is empty."""

    examples: int = 0
    rows: Counter[str] = field(default_factory=Counter)
    covered: Counter[str] = field(default_factory=Counter)
    """How many of the examples each candidate has."""
    first_rows: dict[str, int] = field(default_factory=dict)
    """Where each candidate first appears."""
    pairs: dict[tuple[str, str], Pair] = field(default_factory=dict)
    """By kind and key: the first `void` cell, the first `repeat`, and the first cell that differs
    `within` a candidate's repeats or `across` the rows of an example."""

    @classmethod
    def take(cls, keys: Sequence[str], marking: Sequence[str], draws: bool, part: Part) -> "Census":
        """`keys` are compared from row to row, and `marking` may mark a row of totals."""
        owners, repeats = part[CANDIDATE], part.results
        names, numbers = owners.texts.to_pylist(), np.bincount(owners.of_row).tolist()
        rows = Counter(dict(zip(names, numbers, strict=True)))
        census = cls(len(part.draws if draws else part.examples), rows, rows.copy())
        census.first_rows = dict(zip(names, part.rows[owners.first].tolist(), strict=True))
        naming = filter(part.__contains__, (EXAMPLE, CANDIDATE, GROUP, *marking))
        found = {("void", key): _void(part, key) for key in naming}
        if repeats is not None:
            earlier = repeats.first[repeats.of_row]
            again = earlier != np.arange(len(part.rows))
            found["repeat", EXAMPLE] = _first(part, part.examples, again, earlier)
            if not draws:
                covered = np.bincount(owners.of_row[repeats.first]).tolist()
                census.covered = Counter(dict(zip(names, covered, strict=True)))
        if len(part.examples) < len(part.rows):
            for key in filter(part.__contains__, keys):
                found["across", key] = _conflict(part, part[key])
                if repeats is not None:
                    differs = part[key].of_row != part[key].of_row[earlier]
                    found["within", key] = _first(part, part[key], differs, earlier)
        census.pairs = {kind: pair for kind, pair in found.items() if pair}
        return census


@dataclass
class Sharing(Additive):
    """How examples share the values of one column. Taken on parts that each have all the rows of
    their values."""

    values: int = 0
    """How many different ones there are."""
    words: int = 0
    """How many of them have no digit."""
    pairs: dict[str, Pair] = field(default_factory=dict)
    """By key, the first two rows with one value that differ in their example, label or group."""

    @classmethod
    def take(cls, key: str, others: Sequence[str], part: Part) -> "Sharing":
        cells = part[key]
        words = cells.filled & ~to_numpy(pc.match_substring_regex(cells.texts, r"\d"))
        sharing = cls(int(cells.filled.sum()), int(words.sum()))
        earlier = cells.first[cells.of_row]
        compared = {EXAMPLE: part.examples} | {key: part[key] for key in others if key in part}
        for name, other in compared.items():
            differs = (other.of_row != other.of_row[earlier]) & cells.filled[cells.of_row]
            if pair := _first(part, cells, differs, earlier):
                sharing.pairs[name] = pair
        return sharing


def first_lacking(candidate: str, draws: bool, part: Part) -> list[Pair]:
    """The first row, if any, of an example that the candidate does not have."""
    examples, owners = part.draws if draws else part.examples, part[CANDIDATE]
    own = np.array([name == candidate for name in owners.texts.to_pylist()])[owners.of_row]
    lacking = ~np.isin(examples.of_row, examples.of_row[own])
    return list(
        filter(None, [_first(part, part.examples, lacking, examples.first[examples.of_row])])
    )


def _first(
    part: Part, cells: Groups, rows: NDArray[np.bool_], earlier: NDArray[np.intp]
) -> Pair | None:
    """The first of these rows, beside its `earlier` one."""
    if not rows[row := int(rows.argmax())]:
        return None
    other = int(earlier[row])
    return Pair(int(part.rows[row]), cells.text(row), int(part.rows[other]), cells.text(other))


def _conflict(part: Part, cells: Groups) -> Pair | None:
    """Two rows of one example whose cells differ, and are not empty."""
    if len(cells) == 1:
        return None
    examples = part.examples
    rows = np.flatnonzero(filled := cells.filled[cells.of_row])
    first = np.full(len(examples), len(part.rows) - 1)
    np.minimum.at(first, examples.of_row[rows], rows)
    earlier = first[examples.of_row]
    return _first(part, cells, filled & (cells.of_row != cells.of_row[earlier]), earlier)


def _void(part: Part, key: str) -> Pair | None:
    """The first cell that is no id or name. `Average` can name a candidate: an ensemble."""
    if pa.types.is_integer((cells := part[key]).values.type):
        return None
    void = np.zeros(len(cells), bool)
    if key in (EXAMPLE, CANDIDATE, GROUP):
        void |= to_numpy(pc.is_in(cells.values, strings(sorted(ABSENT))))
    if key not in (CANDIDATE, GROUP):
        totals = to_numpy(pc.match_substring_regex(cells.values, SUMMARY))
        void |= totals if key == EXAMPLE else totals & (np.bincount(cells.of_row) == 1)
    return (
        _first(part, cells, void[cells.of_row], cells.first[cells.of_row]) if void.any() else None
    )
