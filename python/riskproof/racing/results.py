"""What a race is run on, and the results that it has so far."""

from typing import Annotated, Any, Literal, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from riskproof.bounds.thinning import draw
from riskproof.common.validation import BILLION, MAX_EXAMPLES, MAX_SEED
from riskproof.inputs.arrays import from_numpy
from riskproof.inputs.count import scale, units
from riskproof.inputs.reading import Missing, Reading
from riskproof.inputs.schema import Range
from riskproof.losses import Losses
from riskproof.losses.chunks import Values, as_bounds
from riskproof.losses.prefixes import of_prefixes

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

FAILED = np.inf
"""Stands for the result of an evaluation that failed."""


class Course(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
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
    benchmark: bool = False
    """Whether the claim is about these very examples, and not about a population."""

    def allows(self, values: Floats) -> NDArray[np.bool_]:
        """Which of these results are in range."""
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

    def __init__(self, course: Course, missing: Missing | None = None) -> None:
        self.course = course
        self.missing = missing
        """What a failed evaluation counts as. If this is None, none has failed."""
        self.count = 0
        self.failures = 0
        # Unlike a `Generator`, this gives the same order under every version of NumPy.
        self.order: Integers = np.random.RandomState(course.seed).permutation(course.examples)
        """The index of the example at each place."""
        if course.benchmark:
            self.order = draw(course.seed, course.examples).order
        self._values = [np.empty(0) for _ in course.candidates]

    def values(self, candidate: int, start: int, stop: int) -> Floats:
        """The results at some places. One that has not arrived is NaN, and a failure `FAILED`."""
        own = self._values[candidate]
        if stop > len(own):
            self._values[candidate] = np.append(own, np.full(stop, np.nan))
        return self._values[candidate][start:stop]

    def unknown(self, candidate: int, start: int, stop: int) -> Integers:
        """The places from `start` to `stop` whose results have not arrived."""
        return start + np.isnan(self.values(candidate, start, stop)).nonzero()[0]

    def add(self, candidate: int, places: Integers, values: NDArray[Any]) -> None:
        """Keep some results, at places that have none."""
        self.values(candidate, 0, int(places.max()) + 1)[places] = values
        self.count += len(places)
        self.failures += int(np.count_nonzero(values == FAILED))

    def sizes(self) -> Integers:
        """How many results each candidate has before the first that it lacks."""
        return np.array([np.append(np.isnan(own), True).argmax() for own in self._values])

    def reading(self) -> Reading:
        """How the results are read, as a certificate records it."""
        return Reading(self.course.cells, range=self.course.range, missing=self.missing)

    def as_losses(self, values: Floats) -> Values:
        """Some results as one row of cells. One that has not arrived could be any loss."""
        is_number = np.isfinite(values)
        if is_number.all():
            return self.course.losses(values)
        stand_in = float(self.course.range[0]) if self.course.range else 0.0
        low, high = as_bounds(self.course.losses(np.where(is_number, values, stand_in)))
        is_error = (values == FAILED) & (self.missing == "error")
        least = np.where(is_error, np.int32(BILLION), np.int32(0))
        return np.where(is_number, low, least), np.where(is_number, high, np.int32(BILLION))

    def bounds(
        self, candidate: int, start: int = 0, stop: int | None = None
    ) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.bool_]]:
        """The least and the most that each loss can be, in billionths, and whether its result has
        arrived. By default they go up to the candidate's last result."""
        if stop is None:
            stop = int(np.flatnonzero(~np.isnan(self._values[candidate])).max(initial=-1)) + 1
        values = self.values(candidate, start, stop)
        if len(values) == 0:
            return np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, bool)
        [low], [high] = as_bounds(self.as_losses(values))
        return low, high, ~np.isnan(values)

    def losses(self) -> Losses:
        """Each candidate's losses, up to the first result that it lacks."""
        runs = zip(self.course.candidates, self._values, self.sizes(), strict=True)
        return of_prefixes({name: self.as_losses(own[:size]) for name, own, size in runs})
