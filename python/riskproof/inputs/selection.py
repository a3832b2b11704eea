"""Choosing among the candidates. Those left out were still tried, so they still count in K."""

from collections.abc import Container, Sequence
from fnmatch import fnmatchcase

from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.messages.text import quoted, quoted_list


def chosen(names: Sequence[str], reading: Reading) -> list[str]:
    """The candidates that `only` and `exclude` leave."""
    kept = _matches(names, reading.only) if reading.only else set(names)
    kept -= _matches(names, reading.exclude)
    if not kept:
        raise InputError("--only and --exclude leave no candidate")
    validation.candidates(len(kept))
    return [name for name in names if name in kept]


def complete(names: Sequence[str], lacking: Container[str], reading: Reading) -> list[str]:
    """The candidates that `missing` leaves."""
    kept = [name for name in names if reading.missing != "exclude" or name not in lacking]
    if not kept:
        raise InputError("every candidate lacks some example, so --missing exclude leaves none")
    return kept


def may_be_chosen(name: str, reading: Reading) -> bool:
    """Whether `only` would choose a column, if it were a candidate."""
    return any(fnmatchcase(name, pattern) for pattern in reading.only or ["*"])


def is_chosen(name: str, reading: Reading) -> bool:
    """Whether `only` and `exclude` leave a candidate."""

    def matches(patterns: Sequence[str]) -> bool:
        return any(name == pattern or fnmatchcase(name, pattern) for pattern in patterns)

    return matches(reading.only or ["*"]) and not matches(reading.exclude)


def _matches(names: Sequence[str], patterns: Sequence[str]) -> set[str]:
    """The names that match some patterns. Each pattern must match one."""
    known = set(names)
    found = set[str]()
    for pattern in patterns:
        hits = [pattern] if pattern in known else [n for n in names if fnmatchcase(n, pattern)]
        if not hits:
            raise InputError(
                f"no candidate matches {quoted(pattern)}; the input has {quoted_list(names, 8)}"
            )
        found.update(hits)
    return found
