"""Exported terms. `Formal/Meta/Term.lean` defines their format."""

import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

Term = list[Any]
NAMESPACE = "RiskProof."
SPELLINGS = {"\N{DOUBLE-STRUCK CAPITAL R}": "reals", "\N{SCRIPT SMALL L}": "loss", "'": "_"}


class UnknownConstant(Exception):
    """A term mentions a constant that has no meaning here."""


def spelled(variable: str) -> str:
    """A variable's name as a keyword argument.

    >>> spelled("hδ₀#16"), spelled("Ω#2"), spelled("s'#7")
    ('hdelta0', 'Omega', 's_')
    """

    def spell(letter: str) -> str:
        words = unicodedata.name(letter).split()
        if words[0] == "GREEK":
            return words[-1].title() if "CAPITAL" in words else words[-1].lower()
        return SPELLINGS.get(letter) or unicodedata.normalize("NFKC", letter)

    return "".join(map(spell, variable.partition("#")[0]))


def subterms(term: Term) -> Iterator[Term]:
    """The term and every list inside it, from left to right."""
    yield term
    for part in term:
        if isinstance(part, list):
            yield from subterms(part)


def names(term: Term) -> Iterator[str]:
    """The constants and variables that a term mentions, from left to right."""
    for part in subterms(term):
        match part:
            case ["const", name, *_]:
                yield name.removeprefix(NAMESPACE)
            case ["var", name]:
                yield spelled(name)


def rewritten(term: Term, rule: Callable[[Term], Term | None]) -> Term:
    """A copy in which `rule` has replaced the outermost subterms that it has an answer for."""
    return rule(term) or [
        rewritten(part, rule) if isinstance(part, list) else part for part in term
    ]
