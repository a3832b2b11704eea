"""Summaries of how rows share their keys. Each is taken on one part, and those of parts add up."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskproof.inputs.arrays import from_numpy, strings, to_numpy
from riskproof.inputs.cells import ABSENT
from riskproof.inputs.count.keys import Groups
from riskproof.inputs.count.part import CANDIDATE, EXAMPLE, GROUP, LABELS, Part
from riskproof.inputs.names import SUMMARY
from riskproof.shards import Additive

VALUES_KEPT = 64


class Pair(NamedTuple):
    """A row and an earlier one, with their cells in some column."""

    row: int
    text: str
    earlier_row: int
    earlier: str


@dataclass
class Census(Additive):
    """Taken on parts that each have all the rows of their examples. Candidates go by name, and a
    wide table has one, whose name is empty."""

    examples: int = 0
    rows: Counter[str] = field(default_factory=Counter)
    covered: Counter[str] = field(default_factory=Counter)
    """How many of the examples each candidate has."""
    times: set[tuple[str, int]] = field(default_factory=set)
    """A candidate, and how many rows it has for some example."""
    varying: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By key and candidate, on how many examples its repeats differ."""
    first_rows: dict[tuple[str, str], int] = field(default_factory=dict)
    """By key and value, for every candidate and the first few values of other keys."""
    pairs: dict[tuple[str, str], Pair] = field(default_factory=dict)
    """By kind and key: the first `void` cell, the first `repeat`, and the first cell that differs
    `within` a candidate's repeats or `across` the rows of an example."""

    def values(self, key: str) -> list[str]:
        """In order of appearance."""
        found = sorted((row, text) for (k, text), row in self.first_rows.items() if k == key)
        return [text for _, text in found[: None if key == CANDIDATE else VALUES_KEPT]]

    @classmethod
    def take(cls, keys: Sequence[str], draws: bool, part: Part) -> "Census":
        owners, repeats = part[CANDIDATE], part.results
        names, numbers = owners.texts.to_pylist(), np.bincount(owners.of_row).tolist()
        rows = Counter(dict(zip(names, numbers, strict=True)))
        census = cls(len(part.draws if draws else part.examples), rows, rows.copy())
        census.times = {(name, 1) for name in names}
        naming = filter(part.__contains__, (EXAMPLE, CANDIDATE, GROUP))
        found = {("void", key): _void(part, key) for key in naming}
        if repeats is not None:
            again = (earlier := repeats.first[repeats.of_row]) != np.arange(len(part.rows))
            found["repeat", EXAMPLE] = _first(part, part.examples, again, earlier)
            owner = owners.of_row[repeats.first]
            if not draws:
                census.covered = Counter(dict(zip(names, np.bincount(owner).tolist(), strict=True)))
            times = np.unique(np.bincount(repeats.of_row) * len(names) + owner).tolist()
            census.times = {(names[code % len(names)], code // len(names)) for code in times}
        for key in (CANDIDATE, *keys):
            cells, kept = part[key], slice(None if key == CANDIDATE else VALUES_KEPT)
            first = zip(cells.texts[kept].to_pylist(), part.rows[cells.first[kept]], strict=True)
            census.first_rows |= {(key, text): int(row) for text, row in first}
        for key in filter(part.__contains__, keys):
            if repeats is not None:
                differs = part[key].of_row != part[key].of_row[earlier]
                found["within", key] = _first(part, part[key], differs, earlier)
                varying = np.bincount(owner[np.unique(repeats.of_row[differs])]).tolist()
                census.varying.update({(key, names[k]): n for k, n in enumerate(varying) if n})
            found["across", key] = _conflict(part, part[key])
        census.pairs = {kind: pair for kind, pair in found.items() if pair}
        return census


@dataclass
class Sharing(Additive):
    """How examples share the values of one column. Taken on parts that each have all the rows of
    their values."""

    values: int = 0
    sizes: set[int] = field(default_factory=set)
    """The numbers of examples that have one value."""
    ends: set[int] = field(default_factory=set)
    """Among them the least and the greatest value, if the values are whole numbers."""
    pairs: dict[str, Pair] = field(default_factory=dict)
    """By key, the first two rows with one value that differ in their example, label or group."""

    @property
    def most(self) -> int:
        return max(self.sizes, default=0)

    @classmethod
    def take(cls, key: str, part: Part) -> "Sharing":
        cells = part[key]
        sizes = np.bincount(cells.of_row[cells.crossed(part.examples).first])[cells.filled]
        sharing = cls(len(sizes), set(np.unique(sizes).tolist()))
        with suppress(ValueError):
            numbers = to_numpy(cells.texts.filter(from_numpy(cells.filled)).cast(pa.int64()))
            sharing.ends = {int(numbers.min()), int(numbers.max())}
        others = {key: part[key] for key in (LABELS, GROUP) if key in part}
        for name, other in {EXAMPLE: part.examples, **others}.items():
            differs = other.of_row != other.of_row[earlier := cells.first[cells.of_row]]
            if pair := _first(part, cells, differs & cells.filled[cells.of_row], earlier):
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
    if len(examples := part.examples) == len(part.rows) or len(cells) == 1:
        return None
    rows = np.flatnonzero(filled := cells.filled[cells.of_row])
    first = np.full(len(examples), len(part.rows) - 1)
    np.minimum.at(first, examples.of_row[rows], rows)
    earlier = first[examples.of_row]
    return _first(part, cells, filled & (cells.of_row != cells.of_row[earlier]), earlier)


def _void(part: Part, key: str) -> Pair | None:
    """The first cell that is no id or name. `Average` can name a candidate: an ensemble."""
    if pa.types.is_integer((cells := part[key]).values.type):
        return None
    void = to_numpy(pc.is_in(cells.values, strings(sorted(ABSENT))))
    if key == EXAMPLE:
        void |= to_numpy(pc.match_substring_regex(cells.values, SUMMARY))
    return (
        _first(part, cells, void[cells.of_row], cells.first[cells.of_row]) if void.any() else None
    )
