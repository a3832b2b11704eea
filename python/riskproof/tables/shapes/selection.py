"""Choosing among the candidates. Those left out were still tried, so they still count in K."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from riskproof import limits
from riskproof.counts import Counts
from riskproof.errors import InputError
from riskproof.reading import Reading
from riskproof.text import counted, quoted, quoted_list


@dataclass(frozen=True)
class Found:
    """The counts of the chosen candidates, and how many candidates the input has in all."""

    counts: Counts
    candidates: int

    @classmethod
    def of(cls, counts: Counts, names: Sequence[str], notes: Sequence[str]) -> "Found":
        """`names` are all the candidates."""
        notes = list(notes)
        if left_out := [name for name in names if name not in counts.errors]:
            notes.append(
                f"Left out {counted(len(left_out), 'candidate')}, still counted as tried: "
                f"{quoted_list(left_out)}."
            )
        if never := [name for name, errors in counts.errors.items() if errors == counts.examples]:
            notes.append(f"Never right, so perhaps not a candidate: {quoted_list(never)}.")
        return cls(replace(counts, notes=tuple(notes)), len(names))


def chosen(names: Sequence[str], reading: Reading) -> list[int]:
    """The positions of the candidates that `only` and `exclude` leave."""
    kept = _matches(names, reading.only) if reading.only else set(range(len(names)))
    kept -= _matches(names, reading.exclude)
    if not kept:
        raise InputError("--only and --exclude leave no candidate")
    limits.candidates(len(kept))
    return sorted(kept)


def complete(names: Sequence[str], has_gaps: Sequence[bool], reading: Reading) -> dict[str, int]:
    """The candidates that `missing` leaves, with their positions."""
    drop = reading.missing == "exclude"
    kept = {name: p for p, name in enumerate(names) if not (drop and has_gaps[p])}
    if not kept:
        raise InputError("every candidate lacks some example, so --missing exclude leaves none")
    return kept


def _matches(names: Sequence[str], patterns: Sequence[str]) -> set[int]:
    positions = {name: position for position, name in enumerate(names)}
    found: set[int] = set()
    for pattern in patterns:
        exact = [positions[pattern]] if pattern in positions else []
        if not (
            hits := exact or [p for name, p in positions.items() if fnmatchcase(name, pattern)]
        ):
            raise InputError(
                f"no candidate matches {quoted(pattern)}; the input has {quoted_list(names, 8)}"
            )
        found.update(hits)
    return found
