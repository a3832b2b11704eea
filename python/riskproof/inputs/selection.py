"""Choosing among the candidates. Those left out were still tried, so they still count in K."""

from collections.abc import Container, Sequence
from fnmatch import fnmatchcase

from riskproof import limits
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.text import option, quoted, quoted_list


def chosen(names: Sequence[str], reading: Reading) -> list[int]:
    """The positions of the candidates that `only` and `exclude` leave."""
    kept = _matches(names, reading.only) if reading.only else set(range(len(names)))
    kept -= _matches(names, reading.exclude)
    if not kept:
        raise InputError("--only and --exclude leave no candidate")
    limits.candidates(len(kept))
    return sorted(kept)


def complete(names: Sequence[str], lacking: Container[str], reading: Reading) -> list[str]:
    """The candidates that `missing` leaves."""
    kept = [name for name in names if reading.missing != "exclude" or name not in lacking]
    if not kept:
        raise InputError("every candidate lacks some example, so --missing exclude leaves none")
    return kept


def may_be_chosen(name: str, reading: Reading) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in reading.only or "*")


def affirming(names: Sequence[str], reading: Reading) -> str:
    """The options which say that these are candidates, and choose as before."""
    return option("--only", *([] if reading.only else ["*"]), *names)


def _matches(names: Sequence[str], patterns: Sequence[str]) -> set[int]:
    positions = {name: position for position, name in enumerate(names)} if patterns else {}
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
