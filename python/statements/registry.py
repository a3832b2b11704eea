"""Which checks each headline theorem has, and what they report."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

from statements.export import Library, Theorem
from statements.values import Real


@dataclass(frozen=True)
class Slack:
    """How often a guarantee failed, beside how often the theorem lets it."""

    setting: str
    found: Real
    allowed: Real


Procedure = Callable[[Theorem], Iterable[Slack] | None]


@dataclass(frozen=True)
class Check:
    """One procedure, applied to one theorem."""

    theorem: str
    procedure: Procedure

    @property
    def name(self) -> str:
        return self.procedure.__name__

    def __str__(self) -> str:
        return f"{self.theorem}-{self.name}"

    def run(self, library: Library) -> list[Slack]:
        """Raises `AssertionError` if the theorem fails the check."""
        return list(self.procedure(library[self.theorem]) or [])


_registered: list[Check] = []


def checks(*theorems: str) -> Callable[[Procedure], Procedure]:
    """Register a procedure as a check of each of these theorems."""

    def register(procedure: Procedure) -> Procedure:
        _registered.extend(Check(theorem, procedure) for theorem in theorems)
        return procedure

    return register


def all_checks() -> list[Check]:
    """Every check in the `checks` package."""
    package = importlib.import_module("statements.checks")
    for module in pkgutil.iter_modules(package.__path__, "statements.checks."):
        importlib.import_module(module.name)
    return sorted(_registered, key=lambda check: (check.procedure.__module__, check.name))


def is_vocabulary(name: str) -> bool:
    """Whether a headline only spells out a definition, or gives its laws."""
    return name.endswith(("_def", "_spec"))


def unchecked(library: Library) -> list[str]:
    """The headline results that have a closed form and no check."""
    checked = {check.theorem for check in all_checks()}
    results = (name for name in library if not is_vocabulary(name))
    return [name for name in results if name not in checked and library[name].closed_forms]


def enumerated(setting: str, sides: list[tuple[Real, Real]], *, tail: bool = False) -> Slack:
    """The tightest case of `confidence ≤ Pr good`, or with `tail`, of `Pr bad ≤ bound`.

    The bad event must be possible, and the bound below one, or the model tested nothing.
    """
    pairs = sides if tail else [(1 - good, 1 - confidence) for confidence, good in sides]
    telling = [(found, allowed) for found, allowed in pairs if found > 0 and allowed < 1]
    assert telling, "the bound is trivial in this model"
    return Slack(f"exact: {setting}", *max(telling, key=lambda pair: Fraction(*pair)))
