"""Wording shared by reports and error messages."""

from collections.abc import Sequence


def printable(text: str) -> str:
    """Escape what a terminal would act on instead of showing."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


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


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as '1 error' or '2,000 errors'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
