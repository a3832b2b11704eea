"""What the text of one cell stands for."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

ABSENT = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null"}
ABSENT |= {"#DIV/0!", "#NAME?", "#NUM!", "#REF!", "#VALUE!"}  # a spreadsheet's failed formulas
_TRUTH = {"false": "0", "true": "1"}
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?")
_WHOLE = re.compile(r"(-?\d+)\.0+")
_AS_ASCII = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}  # full-width forms
_AS_ASCII |= dict.fromkeys(map(ord, "\u00a0\u202f\u3000"), ord(" "))  # no-break and wide spaces


def tidy(text: str) -> str:
    """Text without padding, and with accents composed."""
    return unicodedata.normalize("NFC", text.rstrip("\0").strip())


def identity(text: str) -> str:
    """The id or name that a cell stands for.

    `7.0` is `7`, as a float column writes it, but `1.10` is not `1.1`.
    """
    text = tidy(text)
    return text[:-2] if text.endswith(".0") and text[:-2].removeprefix("-").isdigit() else text


def _written(text: str, decimal_comma: bool) -> str | None:
    """A cell's text with its spelling made uniform, or None if it stands for no value."""
    text = tidy(text) if text.isascii() else tidy(text).translate(_AS_ASCII)
    numeral = text.replace(",", ".")
    if decimal_comma and _NUMBER.fullmatch(numeral):
        return numeral
    return None if text in ABSENT else _TRUTH.get(text.lower(), text)


@lru_cache(maxsize=2**14)
def spelling(text: str, decimal_comma: bool = False) -> str | None:
    """The class that a cell stands for.

    `1`, `1.0`, ` 1` and `TRUE` are one, `01` is another, and `NA` is none.
    """
    written = _written(text, decimal_comma)
    whole = _WHOLE.fullmatch(written or "")
    if whole is None:
        return written
    return "0" if whole[1] == "-0" else whole[1]


@lru_cache(maxsize=2**14)
def meaning(text: str, decimal_comma: bool = False) -> Decimal | str | None:
    """A cell's number, with all its digits, or else its `spelling`."""
    written = _written(text, decimal_comma)
    return Decimal(written) if written and _NUMBER.fullmatch(written) else written


def marks_failure(text: str, status: bool) -> bool:
    """Whether a flag or an error message says that a call failed. A `status` must say so in words,
    as it is seldom empty, and `failed` may be its verdict."""
    word = str(spelling(text)).lower()
    if status:
        return bool(re.search("error|time_?d?[_ ]?out|exception|crash|cancel", word))
    return word not in ("none", "0", "no", "ok", "-", "[]", "{}")


def matches_condition(text: str, value: str) -> bool:
    """Whether a cell has the value that `--where` asks for.

    `--where turn=1` also matches `1.0` and `TRUE`, but `version=1.1` does not match `1.10`.
    """
    return identity(text) == identity(value) or (
        spelling(text) in ("0", "1") and spelling(text) == spelling(value)
    )
