"""Messages that point at a mistake in a requirement."""

import difflib
import unicodedata
from collections.abc import Collection

from riskproof.errors import InputError
from riskproof.messages.text import printable, quoted, shorten
from riskproof.requirements.tokens import Token, written_name

MOST_NAMES_LISTED = 20


class Mistake(InputError):
    """A requirement that cannot be read."""

    excerpt: tuple[str, ...] = ()
    """The lines that follow the message. They are safe to print."""

    def __str__(self) -> str:
        return "\n".join([super().__str__(), *self.excerpt])


def mistake(text: str, token: Token, problem: str, available: Collection[str] | None) -> Mistake:
    """An error that states the problem, marks the token under the text, and lists the metrics."""
    before = _shown(text[: token.start])
    marked = _shown(text[token.start : token.end])
    after = _shown(text[token.end :])
    carets = " " * _width(before) + "^" * max(_width(marked), 1)
    lines = [f"  | {printable(before + marked + after)}", f"  | {carets}"]
    if available:
        lines.append(f"The input has: {_listed(available)}")
    error = Mistake(problem)
    error.excerpt = tuple(lines)
    return error


def unknown_name(name: str, available: Collection[str]) -> str:
    """The problem with a name that the input lacks, and the name that was likely meant."""
    problem = f"the input has no metric {quoted(name)}"
    by_lower_case = {known.lower(): known for known in available}
    nearest = difflib.get_close_matches(name.lower(), by_lower_case, n=1)
    if nearest:
        return f"{problem}; did you mean {quoted(by_lower_case[nearest[0]])}?"
    return problem


def _listed(names: Collection[str]) -> str:
    """The first few of some names, as a requirement would write them."""
    first = list(names)[:MOST_NAMES_LISTED]
    listed = ", ".join(printable(written_name(shorten(name))) for name in first)
    if len(names) > len(first):
        return f"{listed} and {len(names) - len(first):,} more"
    return listed


def _shown(part: str) -> str:
    """A part of the text on one line, with each run of white space as one space."""
    single_spaced = " ".join(f"|{part}|".split())[1:-1]
    return printable(shorten(single_spaced))


def _width(text: str) -> int:
    """How many columns of a terminal the text takes."""
    letters = [letter for letter in text if not unicodedata.combining(letter)]
    wide = [letter for letter in letters if unicodedata.east_asian_width(letter) in "WF"]
    return len(letters) + len(wide)
