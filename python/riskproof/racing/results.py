"""What a race is run on, and the results that it has so far."""

from typing import Annotated, Any, Literal, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from riskproof.inputs.arrays import from_numpy
from riskproof.inputs.count import scale, units
from riskproof.inputs.schema import Range
from riskproof.limits import BILLION, MAX_EXAMPLES
from riskproof.losses import Losses
from riskproof.losses.pieces import Values, as_bounds
from riskproof.prefixes import of_prefixes

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

MAX_SEED = 2**32 - 1


class Course(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What two calls must agree in to be the same race. It is the first line of a log."""

    riskproof_race: Literal[1, 2]
    """The format of the log."""
    candidates: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    examples: Annotated[int, msgspec.Meta(ge=1, le=MAX_EXAMPLES)]
    fingerprint: str
    """Of the examples."""
    seed: Annotated[int, msgspec.Meta(ge=0, le=MAX_SEED)]
    cells: Literal["scores", "losses"]
    range: Range | None
    candidate_fingerprints: dict[str, str] = {}
    """By name. A candidate that has none, as in format 1, is not checked."""

    def allows(self, values: Floats) -> NDArray[np.bool_]:
        low, high = self.range or (0, 1)
        return (values >= float(low)) & (values <= float(high))

    def losses(self, values: Floats) -> Values:
        """One row of cells, rounded as those of a table are."""
        if self.range:
            found: Values = scale.of_arrays([from_numpy(values)], len(values), False, self.range)
            # A float at an end that no float holds can print as just beyond it.
            end = np.where(values < float(sum(self.range)) / 2, np.int32(0), np.int32(BILLION))
            low, high = as_bounds(found)
            found = np.where(low < 0, end, low), np.where(low < 0, end, high)
        else:
            found = units.of_matrix(values[None])
        if self.cells == "losses":
            return found
        return (BILLION - found[1], BILLION - found[0]) if isinstance(found, tuple) else ~found


class Results:
    """Each candidate's results, by place in the shuffled order. They may arrive in any order."""

    def __init__(self, course: Course) -> None:
        self.course, self.count = course, 0
        # Unlike a `Generator`, this gives the same order under every version of NumPy.
        self.order: Integers = np.random.RandomState(course.seed).permutation(course.examples)
        """The index of the example at each place."""
        self._values = [np.empty(0) for _ in course.candidates]

    def values(self, candidate: int, start: int, stop: int) -> Floats:
        """NaN stands for a result that is not known."""
        if (lacking := stop - len(own := self._values[candidate])) > 0:
            self._values[candidate] = np.append(own, np.full(lacking + len(own), np.nan))
        return self._values[candidate][start:stop]

    def unknown(self, candidate: int, start: int, stop: int) -> Integers:
        return start + np.isnan(self.values(candidate, start, stop)).nonzero()[0]

    def add(self, candidate: int, places: Integers, values: NDArray[Any]) -> None:
        self.values(candidate, 0, int(places.max()) + 1)[places] = values
        self.count += len(places)

    def sizes(self) -> Integers:
        """How many results each candidate has before the first that it lacks."""
        return np.array([np.append(np.isnan(own), True).argmax() for own in self._values])

    def losses(self) -> Losses:
        runs = zip(self.course.candidates, self._values, self.sizes(), strict=True)
        return of_prefixes({name: self.course.losses(own[:size]) for name, own, size in runs})
