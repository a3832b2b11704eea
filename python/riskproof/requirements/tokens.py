"""The words, numbers and signs that a requirement is made of."""

import re
from dataclasses import dataclass

WORD = r"[^\W\d][\w.@/:^-]*"
"""A name that needs no quotes, such as `exact-match`, `pass@1` or `scores.f1`."""

_TOKEN = re.compile(
    r"(?P<baseline>baseline(?!\w)(?=[-+*\s]|\Z))"
    rf"|(?P<word>{WORD})"
    r"""|(?P<quoted>"(?:[^"]|"")*+"|'(?:[^']|'')*+'|`(?:[^`]|``)*+`)"""
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<sign>[<>=!]+|\S)"
)
_TYPESET_SIGNS = {
    "\N{GREATER-THAN OR EQUAL TO}": ">=",
    "\N{LESS-THAN OR EQUAL TO}": "<=",
    "\N{MINUS SIGN}": "-",
    "\N{MULTIPLICATION SIGN}": "*",
}


@dataclass(frozen=True)
class Token:
    """One word, quoted name, number or sign, and where it stands in the text."""

    kind: str
    """`baseline`, `word`, `quoted`, `number`, `sign` or `end`."""
    value: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    """Every token of the text, and one for its end. Any stray character is a sign."""
    tokens = []
    for match in _TOKEN.finditer(text):
        kind = str(match.lastgroup)
        value = match[0]
        if kind == "quoted":
            quote = value[0]
            value = value[1:-1].replace(quote + quote, quote)
        elif kind == "sign":
            value = _TYPESET_SIGNS.get(value, value)
        tokens.append(Token(kind, value, match.start(), match.end()))
    return [*tokens, Token("end", "", len(text), len(text))]


def written_name(name: str, *, force_quotes: bool = False) -> str:
    """A name as a requirement writes it: in double quotes, unless it is one plain word."""
    first = tokenize(name)[0]
    if first.kind == "word" and first.value == name and not force_quotes:
        return name
    escaped = name.replace('"', '""')
    return f'"{escaped}"'
