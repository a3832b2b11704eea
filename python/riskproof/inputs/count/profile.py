"""What a whole column holds, for the checks and for advice. It is the same in any order of rows."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskproof.common.validation import BILLION
from riskproof.inputs.arrays import Array, as_text, coded, from_numpy, from_objects, strings
from riskproof.inputs.cells import identity, meaning
from riskproof.inputs.count import scale, units
from riskproof.inputs.schema import Range
from riskproof.losses.chunks import as_bounds

FEW = 64
"""The most values of a column that are kept."""
_GLANCE = 4 * FEW
"""So many cells nearly always show it if a column has more values."""
_COUNTED_APART = 16
"""Up to so many values, a pass for each is quicker than one that counts them all."""


@dataclass
class Profile:
    """A summary of some cells of one column. Those of its parts add up."""

    rows: int = 0
    counts: Counter[str] | None = field(default_factory=Counter)
    """Of each text that is not empty. None if there are more than `FEW`."""
    not_scores: int = 0
    """How many cells are neither empty nor numbers in the range, if that was asked."""
    fractions: int = 0
    """How many lie strictly inside the range."""
    scores: int = 0
    """How many lie in the range."""
    like_label: int = 0
    """How many equal their row's label."""

    @classmethod
    def of(cls, cells: Array) -> "Profile":
        """The different values of some cells."""
        if len(cells) > _GLANCE and len(pc.unique(as_text(glance(cells)))) > 2 * FEW:
            return cls(len(cells), None)
        return cls.of_codes(*coded(cells))

    @classmethod
    def of_numbers(cls, numbers: NDArray[Any]) -> "Profile":
        """The profile of numbers. A few small whole ones, as classes often are, need no hashing."""
        if numbers.dtype.kind != "b" and numbers.min() >= 0:
            top = numbers.max()
            if top < FEW:
                positions = numbers.astype(np.uint8)
                if numbers.dtype.kind != "f" or (positions == numbers).all():
                    return cls.of_codes(positions, strings([str(n) for n in range(int(top) + 1)]))
        return cls.of(from_numpy(numbers))

    @classmethod
    def of_codes(cls, positions: NDArray[Any], texts: Array) -> "Profile":
        """The profile of cells that are given as positions among some texts."""
        if len(texts) <= _COUNTED_APART:
            times = np.array([np.count_nonzero(positions == k) for k in range(len(texts))])
        else:
            times = np.bincount(positions)
        used = np.flatnonzero(times).tolist()
        if len(used) > 2 * FEW:  # half of them may differ only in their padding
            return cls(len(positions), None)
        counts = Counter[str]()
        for position in used:
            text = texts[position].as_py()
            if meaning(text) is not None:
                counts[identity(text)] += int(times[position])
        return cls(len(positions), counts if len(counts) <= FEW else None)

    def grade(self, cells: Array, ends: Range | None, decimal_comma: bool) -> None:
        """Count the cells that could be scores. Those of a long text need not all be parsed."""
        glanced = glance(cells) if self.counts is None else cells
        low, high = _as_scores(glanced, ends, decimal_comma)
        if len(glanced) < len(cells) and (low != units.INVALID).any():
            low, high = _as_scores(cells, ends, decimal_comma)
        self.not_scores = int(np.count_nonzero(low == units.INVALID))
        self.scores = int(np.count_nonzero(low >= 0))
        self.fractions = int(np.count_nonzero((high > 0) & (low < BILLION)))

    def __add__(self, other: "Profile") -> "Profile":
        counts = None if self.counts is None or other.counts is None else self.counts + other.counts
        return Profile(
            self.rows + other.rows,
            counts if counts is not None and len(counts) <= FEW else None,
            self.not_scores + other.not_scores,
            self.fractions + other.fractions,
            self.scores + other.scores,
            self.like_label + other.like_label,
        )

    @property
    def values(self) -> list[str]:
        """The column's values in sorted order if they are few, and otherwise none."""
        return sorted(self.counts or ())

    @property
    def classes(self) -> set[object]:
        """What the values stand for, so that `1.0` is `1`."""
        return {meaning(text, True) for text in self.values}

    @property
    def varies(self) -> bool:
        """Whether the column has more than one value."""
        return self.counts is None or len(self.classes) > 1

    @property
    def could_be_scores(self) -> bool:
        """Whether the column has numbers in the range, and nothing else."""
        return self.scores > 0 and not self.not_scores


class Profiles(dict[str, Profile]):
    """Profiles by name, which add up name by name."""

    def __missing__(self, name: str) -> Profile:
        return Profile()

    def __add__(self, other: "Profiles") -> "Profiles":
        return Profiles({name: self[name] + other[name] for name in self | other})


def glance(cells: Array) -> Array:
    """The first few cells, without the dictionary of all the others."""
    first = cells[:_GLANCE]
    is_coded = pa.types.is_dictionary(first.type) and len(first.dictionary) > _GLANCE
    return from_objects(first.to_pylist()) if is_coded else first


def _as_scores(cells: Array, ends: Range | None, decimal_comma: bool) -> tuple[Any, Any]:
    """Cells read as scores in billionths, rounded down and rounded up."""
    if ends:
        return scale.of_arrays([cells], len(cells), decimal_comma, ends)
    return as_bounds(units.of_arrays([cells], len(cells), decimal_comma, "scores"))
