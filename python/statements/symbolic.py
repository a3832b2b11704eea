"""The comparisons in an exported statement, in sympy.

Arithmetic, `exp`, `log` and `sqrt` are translated, and definitions made of nothing else are
unfolded. Any other quantity, such as a risk, becomes a symbol named after its head. The length of
a list is `length`.
"""

import json
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy

from statements.terms import Term, names, rewritten, spelled, subterms

OPERATIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "OfNat.ofNat": (1, sympy.sympify),
    "Nat.cast": (1, sympy.sympify),
    "Neg.neg": (1, operator.neg),
    "HAdd.hAdd": (2, operator.add),
    "HSub.hSub": (2, operator.sub),
    "HMul.hMul": (2, operator.mul),
    "HDiv.hDiv": (2, operator.truediv),
    "HPow.hPow": (2, operator.pow),
    "RiskProof.exp": (1, sympy.exp),
    "RiskProof.log": (1, sympy.log),
    "RiskProof.sqrt": (1, sympy.sqrt),
}
"""How many operands each has. Its types come before them."""
ROUNDING = ("HSub.hSub", "HDiv.hDiv")
"""On natural numbers these round, so they are not sympy's."""
RELATIONS = {"LE.le": sympy.Le, "LT.lt": sympy.Lt, "Eq": sympy.Eq}


def symbols(spellings: str) -> Any:
    """The symbols that stand for the variables with these spellings."""
    return sympy.symbols(spellings, real=True)


@dataclass(frozen=True)
class Comparison:
    """An inequality or an equation in a statement."""

    relation: Any
    """In sympy, with its sides as Lean has them."""
    terms: tuple[Term, Term]


class Translator:
    """Translates the parts of one statement, giving equal quantities the same symbol."""

    def __init__(self, definitions: Mapping[str, Term | None]) -> None:
        self.definitions = definitions
        self.quantities: dict[str, list[str]] = {}

    def comparisons(self, claim: Term) -> Iterator[Comparison]:
        """Every comparison in a claim, from left to right."""
        match claim:
            case ["let", x, value, body]:
                yield from self.comparisons(substituted(body, {x: value}))
                return
            case ["const", "RiskProof.Probability.AtLeast", reals, _, law, confidence, _]:
                chance = ["app", ["field", 0, law], ["var", "G"]]
                yield from self.comparisons(["const", "LE.le", reals, confidence, chance])
            case ["const", name, _, left, right] if name in RELATIONS:
                sides = self.expression(left), self.expression(right)
                yield Comparison(RELATIONS[name](*sides, evaluate=False), (left, right))
        for part in claim:
            if isinstance(part, list):
                yield from self.comparisons(part)

    def expression(self, term: Term) -> Any:
        """A quantity in sympy."""
        match term:
            case ["nat", n]:
                return sympy.Integer(n)
            case ["var", name]:
                return symbols(spelled(name))
            case ["const", "List.length", _, _]:
                return self._quantity("length", term)
            case ["app", ["fun", x, body], argument]:
                return self.expression(substituted(body, {x: argument}))
            case ["const", name, ["const", "Nat"], *_] if name in ROUNDING:
                pass
            case ["const", name, *arguments] if name in OPERATIONS:
                count, operation = OPERATIONS[name]
                return operation(*map(self.expression, arguments[-count:]))
            case ["const", name, *arguments] if self._is_formula(name):
                body, given = self.definitions[name], {}
                for argument in arguments:
                    _, x, body = body
                    given[x] = argument
                return self.expression(substituted(body, given))
        return self._quantity(next(names(term), "value").rpartition(".")[2], term)

    def _is_formula(self, name: str) -> bool:
        body = self.definitions.get(name)
        return body is not None and all(
            part[0] in ("fun", "var", "nat")
            or (
                part[0] == "const"
                and (part[1] in (*OPERATIONS, "Nat") or self._is_formula(part[1]))
            )
            for part in subterms(body)
        )

    def _quantity(self, head: str, term: Term) -> Any:
        seen, key = self.quantities.setdefault(head, []), json.dumps(term)
        if key not in seen:
            seen.append(key)
        return symbols(head + "_" * seen.index(key))


def substituted(term: Term, given: Mapping[str, Term]) -> Term:
    return rewritten(term, lambda part: given.get(part[1]) if part[:1] == ["var"] else None)


def identical(a: Any, b: Any) -> bool:
    """Whether sympy proves two expressions equal for all positive values of their symbols."""
    difference, _ = sympy.posify(sympy.sympify(a - b))
    expanded = sympy.expand(difference)
    return expanded == 0 or sympy.simplify(expanded) == 0


def at(expression: Any, **values: Any) -> Any:
    """An expression with exact numbers or other expressions in place of some symbols."""
    return expression.xreplace({symbols(name): exact(value) for name, value in values.items()})


def exact(value: Any) -> Any:
    return value if isinstance(value, sympy.Basic) else sympy.Rational(Fraction(value))


def number(expression: Any, **values: Any) -> Fraction:
    """The value of an expression, to 60 digits."""
    value = at(expression, **values)
    value = sympy.Rational(value if value.is_Rational else value.evalf(60))
    return Fraction(value.p, value.q)
