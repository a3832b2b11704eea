"""Statistics of how rows share their keys. Those of different partitions add up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskproof.common.shards import Additive
from riskproof.inputs.arrays import strings, to_numpy
from riskproof.inputs.cells import ABSENT
from riskproof.inputs.count.keys import Groups
from riskproof.inputs.count.partition import CANDIDATE, EXAMPLE, GROUP, Partition
from riskproof.inputs.names import SUMMARY


class Pair(NamedTuple):
    """A row and an earlier one, with their cells in some column."""

    row: int
    text: str
    earlier_row: int
    earlier: str


@dataclass
class KeyStats(Additive):
    """Which examples each candidate has, in partitions that have all the rows of their examples."""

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
    def take(
        cls, keys: Sequence[str], marking: Sequence[str], draws: bool, partition: Partition
    ) -> "KeyStats":
        """The statistics of one partition.

        `keys` are compared from row to row, and `marking` may mark a row of totals.
        """
        owners = partition[CANDIDATE]
        repeats = partition.results
        names = owners.texts.to_pylist()
        numbers = np.bincount(owners.of_row).tolist()
        rows = Counter(dict(zip(names, numbers, strict=True)))
        stats = cls(len(partition.draws if draws else partition.examples), rows, rows.copy())
        stats.first_rows = dict(zip(names, partition.rows[owners.first].tolist(), strict=True))
        naming = [key for key in (EXAMPLE, CANDIDATE, GROUP, *marking) if key in partition]
        found = {("void", key): _void(partition, key) for key in naming}
        if repeats is not None:
            earlier = repeats.first[repeats.of_row]
            again = earlier != np.arange(len(partition.rows))
            found["repeat", EXAMPLE] = _first(partition, partition.examples, again, earlier)
            if not draws:
                covered = np.bincount(owners.of_row[repeats.first]).tolist()
                stats.covered = Counter(dict(zip(names, covered, strict=True)))
        if len(partition.examples) < len(partition.rows):
            for key in keys:
                if key not in partition:
                    continue
                found["across", key] = _conflict(partition, partition[key])
                if repeats is not None:
                    differs = partition[key].of_row != partition[key].of_row[earlier]
                    found["within", key] = _first(partition, partition[key], differs, earlier)
        stats.pairs = {kind: pair for kind, pair in found.items() if pair}
        return stats


@dataclass
class Sharing(Additive):
    """How examples share the values of one column.

    It is taken on partitions that each have all the rows of their values.
    """

    values: int = 0
    """How many different ones there are."""
    words: int = 0
    """How many of them have no digit."""
    pairs: dict[str, Pair] = field(default_factory=dict)
    """By key, the first two rows with one value that differ in their example, label or group."""

    @classmethod
    def take(cls, key: str, others: Sequence[str], partition: Partition) -> "Sharing":
        """How the examples of one partition share the values of the column `key`."""
        cells = partition[key]
        words = cells.filled & ~to_numpy(pc.match_substring_regex(cells.texts, r"\d"))
        sharing = cls(int(cells.filled.sum()), int(words.sum()))
        earlier = cells.first[cells.of_row]
        compared = {EXAMPLE: partition.examples}
        compared |= {name: partition[name] for name in others if name in partition}
        for name, other in compared.items():
            differs = (other.of_row != other.of_row[earlier]) & cells.filled[cells.of_row]
            pair = _first(partition, cells, differs, earlier)
            if pair:
                sharing.pairs[name] = pair
        return sharing


def first_lacking(candidate: str, draws: bool, partition: Partition) -> list[Pair]:
    """The first row, if any, of an example that the candidate does not have."""
    examples = partition.draws if draws else partition.examples
    owners = partition[CANDIDATE]
    own = np.array([name == candidate for name in owners.texts.to_pylist()])[owners.of_row]
    lacking = ~np.isin(examples.of_row, examples.of_row[own])
    pair = _first(partition, partition.examples, lacking, examples.first[examples.of_row])
    return [pair] if pair else []


def _first(
    partition: Partition, cells: Groups, rows: NDArray[np.bool_], earlier: NDArray[np.intp]
) -> Pair | None:
    """The first of these rows, beside its `earlier` one."""
    row = int(rows.argmax())
    if not rows[row]:
        return None
    other = int(earlier[row])
    return Pair(
        int(partition.rows[row]), cells.text(row), int(partition.rows[other]), cells.text(other)
    )


def _conflict(partition: Partition, cells: Groups) -> Pair | None:
    """Two rows of one example whose cells differ, and are not empty."""
    if len(cells) == 1:
        return None
    examples = partition.examples
    filled = cells.filled[cells.of_row]
    rows = np.flatnonzero(filled)
    first = np.full(len(examples), len(partition.rows) - 1)
    np.minimum.at(first, examples.of_row[rows], rows)
    earlier = first[examples.of_row]
    return _first(partition, cells, filled & (cells.of_row != cells.of_row[earlier]), earlier)


def _void(partition: Partition, key: str) -> Pair | None:
    """The first cell that is no id or name. `Average` can name a candidate: an ensemble."""
    cells = partition[key]
    if pa.types.is_integer(cells.values.type):
        return None
    void = np.zeros(len(cells), bool)
    if key in (EXAMPLE, CANDIDATE, GROUP):
        void |= to_numpy(pc.is_in(cells.values, strings(sorted(ABSENT))))
    if key not in (CANDIDATE, GROUP):
        totals = to_numpy(pc.match_substring_regex(cells.values, SUMMARY))
        void |= totals if key == EXAMPLE else totals & (np.bincount(cells.of_row) == 1)
    if not void.any():
        return None
    return _first(partition, cells, void[cells.of_row], cells.first[cells.of_row])
