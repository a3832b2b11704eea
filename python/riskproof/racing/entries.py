"""The candidates and examples that a caller enters, in whatever form they come."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, Literal

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from riskproof.common import validation
from riskproof.common.files import StrPath
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.messages.text import quoted
from riskproof.racing import format_1
from riskproof.racing.copies import Copies, possible_copies
from riskproof.racing.fingerprints import Fingerprints, Opaque, digest
from riskproof.racing.log import FORMAT, course_in
from riskproof.racing.results import Course

ROWS_AT_ONCE = 1024


def named(candidates: Any) -> dict[str, Any]:
    """The candidates, by name.

    A mapping's keys name its values. Anything else goes by its `__name__`, or as it prints.
    """
    if isinstance(candidates, str | bytes) or not isinstance(candidates, Iterable):
        raise InputError("the candidates must be a list, or a mapping from names to them")
    if isinstance(candidates, Mapping):
        pairs = [(str(name), candidate) for name, candidate in candidates.items()]
    else:
        pairs = [(str(getattr(c, "__name__", c)), c) for c in candidates]
    if isinstance(candidates, Set):  # whose order changes from run to run
        pairs.sort(key=lambda pair: pair[0])
    validation.whole("the number of candidates in a race", len(pairs), 2, validation.MAX_CANDIDATES)
    for name, times in Counter(name for name, _ in pairs).items():
        if times > 1 or " at 0x" in name:
            fault = "names two candidates" if times > 1 else "is no lasting name"
            raise InputError(f"{quoted(name)} {fault}; pass a mapping from names to candidates")
    return dict(pairs)


def candidate_fingerprints(candidates: Mapping[str, Any]) -> dict[str, str]:
    """A hash of each candidate's content, by its name."""
    found = {}
    for name, candidate in candidates.items():
        try:
            found[name] = digest([Fingerprints().of(candidate)])
        except Opaque as opaque:
            raise InputError(
                f"a log cannot tell whether the candidate {quoted(name)} has changed, as a "
                f"{quoted(opaque)} in it cannot be read; pass what defines each candidate, such as "
                "a model's name and its prompt, and let evaluate hold the rest"
            ) from None
    return found


def course_of(
    candidates: Mapping[str, Any],
    examples: "Examples",
    log: StrPath | None,
    *,
    seed: int,
    cells: Literal["scores", "losses"],
    range: tuple[validation.Number, validation.Number] | None,
    benchmark: bool,
) -> Course:
    """The course of a race. It has fingerprints only for a log, and then in that log's format."""
    logged = None if log is None else course_in(log)
    log_format = FORMAT if logged is None else logged.riskproof_race
    knows_candidates = log is not None and log_format > 1
    return Course(
        riskproof_race=log_format,
        candidates=tuple(candidates),
        examples=examples.count,
        seed=validation.whole("seed", seed, 0, validation.MAX_SEED),
        cells=cells,
        range=Reading().updated({"range": range}).range,
        benchmark=benchmark,
        fingerprint="" if log is None else examples.fingerprint(log_format),
        candidate_fingerprints=candidate_fingerprints(candidates) if knows_candidates else {},
    )


class Examples:
    """A race's examples. A batch of an array or a frame is one too, and any other is a list."""

    def __init__(self, examples: Any) -> None:
        indexed = hasattr(examples, "__len__") and hasattr(examples, "__getitem__")
        unfit = isinstance(examples, str | bytes | os.PathLike | Mapping | Set)
        if unfit or not (indexed or isinstance(examples, Iterable)):
            raise InputError("the examples must be a list, an array or a frame, with one a row")
        items = examples if indexed else list(examples)
        self._items = nw.from_native(items, eager_only=True, allow_series=True, pass_through=True)
        self.count = validation.examples(len(self._items))
        self._in_memory = isinstance(
            self._items, list | tuple | range | np.ndarray | nw.DataFrame | nw.Series
        )
        self._copies: Copies | None = None
        """Set if examples are to be checked as they are loaded."""
        self._checked: set[int] = set()

    def batch(self, indexes: list[int]) -> Any:
        """The examples at these indexes: an array or a frame if they are one, or else a list."""
        if isinstance(self._items, np.ndarray):
            return self._items[indexes]
        if isinstance(self._items, nw.DataFrame | nw.Series):
            return self._items[indexes].to_native()
        return list(map(self._load, indexes))

    def refuse_copies(self) -> None:
        """Refuse copies now. A data set that loads on demand is checked as its examples load."""
        if isinstance(self._items, range):
            return
        if not self._in_memory:
            self._copies = Copies()
            return
        indexes = possible_copies(self._comparable())
        Copies().refuse(zip(indexes, self._at(indexes), strict=True))

    def fingerprint(self, log_format: int) -> str:
        """A hash of the examples, in their order."""
        if log_format == 1:
            if isinstance(self._items, nw.DataFrame):
                return format_1.fingerprint(self._items.rows())
            return format_1.fingerprint(map(self._load, range(self.count)))
        shared = Fingerprints()
        parts = [shared.of(self._items.columns)] if isinstance(self._items, nw.DataFrame) else []
        for index, example in enumerate(self._at(range(self.count))):
            fingerprints = shared if self._in_memory else Fingerprints()  # which holds large values
            try:
                parts.append(fingerprints.of(example))
            except Opaque as opaque:
                raise InputError(
                    f"a log cannot tell whether examples[{index}] has changed, as a "
                    f"{quoted(opaque)} in it cannot be read; pass the examples' ids or their "
                    "text, and let evaluate look up the rest"
                ) from None
            if len(parts) == ROWS_AT_ONCE:
                parts = [digest(parts)]
        return digest(parts)

    def _load(self, index: int) -> Any:
        """One example, which is refused if it is to be checked now and is a copy."""
        example = self._items[index]
        if self._copies is not None and index not in self._checked:
            self._copies.refuse([(index, example)])
            self._checked.add(index)
        return example

    def _at(self, indexes: Sequence[int]) -> Iterator[Any]:
        """The examples at these indexes. A frame's are tuples."""
        for start in range(0, len(indexes), ROWS_AT_ONCE):
            some = list(indexes[start : start + ROWS_AT_ONCE])
            if isinstance(self._items, nw.DataFrame):
                yield from self._items[some].rows()
            elif isinstance(self._items, nw.Series):
                yield from self._items[some].to_list()
            else:
                yield from map(self._load, some)

    def _comparable(self) -> Sequence[Any] | NDArray[Any]:
        """The examples in the form that is quickest to hash. It may round numbers."""
        items = self._items
        if isinstance(items, nw.DataFrame):
            numeric = all(kind.is_numeric() for kind in items.schema.values())
            return items.to_numpy() if numeric else items.rows()
        if isinstance(items, nw.Series):
            return items.to_list()
        comparable: Sequence[Any] | NDArray[Any] = items
        if isinstance(items, np.ndarray) and (items.ndim == 1 or items.dtype.kind not in "biuf"):
            comparable = items.tolist()
        return comparable
