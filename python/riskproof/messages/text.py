"""Wording shared by reports and error messages."""

import re
from collections.abc import Sequence
from decimal import Context, Decimal

_BLANKS = re.compile("(?<= ) | (?= )|[\u115f\u1160\u2800\u3164\uffa0]")
"""Runs of spaces, and letters that look like spaces."""
_LINE_COMMAND = re.compile(r"(?<!\S):(?=:)")
"""GitHub obeys `::error::` at the start of a line, to which wrapping can bring any word."""
_INLINE_COMMAND = re.compile(r"(##\w*)\[")
"""CI runners obey `##[error]`, `##vso[`, `##teamcity[` and their like anywhere in a line."""


def printable(text: str) -> str:
    """Text that is safe to print, however it is wrapped.

    This escapes what a terminal or a CI runner would act on instead of showing, and the padding
    with which a name could push its own words to the start of a line.
    """
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    shown = _BLANKS.sub(lambda blank: r"\x20" if blank[0] == " " else ascii(blank[0])[1:-1], shown)
    shown = _LINE_COMMAND.sub(r"\\x3a", shown)
    return _INLINE_COMMAND.sub(r"\1\\x5b", shown)


def printable_json(document: str) -> str:
    """JSON with the same value, in which a CI runner finds no command.

    A string starts with its quote, so only the commands that work inside a line need escapes.
    """
    return _INLINE_COMMAND.sub(r"\1\\u005b", document)


def shorten(text: str, width: int = 60) -> str:
    """Cut the middle out of long text: names in a sweep often differ only at one end."""
    if len(text) <= width:
        return text
    tail = (width - 3) // 2
    return f"{text[: width - 3 - tail]}...{text[-tail:]}"


def quoted(value: object) -> str:
    """A user's value as it appears in a message."""
    return repr(shorten(str(value)))


def quoted_list(values: Sequence[object], most: int = 4) -> str:
    """The first few values, and how many more there are."""
    shown = ", ".join(map(quoted, values[:most]))
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def conditions(where: Sequence[tuple[str, str]]) -> list[str]:
    """The columns and values of `--where`, each as "'split' is 'test'"."""
    return [f"{quoted(column)} is {quoted(value)}" for column, value in where]


def on_rows(where: Sequence[tuple[str, str]]) -> str:
    """The words for which rows `--where` chose, or nothing if every row was read."""
    return f"on the rows where {' and '.join(conditions(where))}" if where else ""


def option(flag: str, *values: str) -> str:
    """A flag with each of its values, as a message names them."""
    return " ".join(f"{flag} {value!r}" for value in values)


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as '1 error' or '2,000 errors'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def confidence(delta: Decimal) -> str:
    """The confidence in words, such as "95% confidence"."""
    if int(delta.as_tuple().exponent) < -8:
        return f"confidence 1 - {delta:g}"
    exact = Context(prec=20)
    return f"{exact.normalize(exact.fma(delta, -100, 100)):f}% confidence"
