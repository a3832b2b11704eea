"""Lean's values and types in a finite model.

A real is a `Fraction` or an `int`, a proposition is a `bool`, a function takes one argument at a
time, a pair is a tuple and a list is a list. A type is something to iterate over: an infinite one
gives a finite sample of its members.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

import mpmath

Real = Fraction | int
BITS = 160
"""The precision of `exp`, `log` and `sqrt`. All other arithmetic is exact."""
UNSPECIFIED = Fraction(-17, 7)
"""`log x` for `x ≤ 0`. Lean leaves it open, so every theorem must hold with any value."""


class Points:
    """A type with the given members."""

    def __init__(self, members: Iterable[Any]) -> None:
        self.members = tuple(members)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.members)


class Each(Points):
    """Several values to try for one variable."""


BOOLEANS = Points([False, True])
NATURALS = Points(range(5))
REALS = Points(Fraction(n, 2) for n in range(-4, 5))


@dataclass
class Pairs:
    first: Any
    second: Any

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return itertools.product(self.first, self.second)


@dataclass
class Lists:
    member: Any
    longest: int = 2

    def __iter__(self) -> Iterator[list[Any]]:
        for length in range(self.longest + 1):
            yield from map(list, itertools.product(self.member, repeat=length))


@dataclass
class Functions:
    domain: Any
    range: Any

    def __iter__(self) -> Iterator[Callable[[Any], Any]]:
        points = list(self.domain)
        for values in itertools.product(self.range, repeat=len(points)):
            table = Table(zip(points, values, strict=True))
            if isinstance(self.domain, Functions):  # an argument need not come as a table
                yield lambda f, table=table: table(Table((x, f(x)) for x in self.domain.domain))
            else:
                yield table


class Table(dict[Any, Any]):
    """A function given by its values."""

    __call__ = dict.__getitem__

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.items()))


def vector(*entries: Any) -> Table:
    """A function on `Fin n`."""
    return Table(enumerate(entries))


def without(entries: list[Any], removed: Iterable[Any]) -> list[Any]:
    """The list less the first occurrence of each of these, if it has one."""
    rest = list(entries)
    for entry in removed:
        if entry in rest:
            rest.remove(entry)
    return rest


def splits(entries: list[Any]) -> Iterator[tuple[list[Any], list[Any]]]:
    """Every way to deal a list into two, up to their order. The first part starts out whole."""
    counts = Counter(entries)
    for taken in itertools.product(*(range(count, -1, -1) for count in counts.values())):
        first = Counter(dict(zip(counts, taken, strict=True)))
        yield list(first.elements()), list((counts - first).elements())


def equal(type_: Any, a: Any, b: Any) -> bool:
    """Equality in a type. Functions are equal if they agree everywhere."""
    match type_:
        case Functions(domain, range_):
            return all(equal(range_, a(x), b(x)) for x in domain)
        case Pairs(first, second):
            return equal(first, a[0], b[0]) and equal(second, a[1], b[1])
        case Lists(member):
            return len(a) == len(b) and all(map(equal, itertools.repeat(member), a, b))
    if isinstance(a, Data) and a.constructor != b.constructor:
        return False
    return bool(a == b)


class Data(tuple[Any, ...]):
    """A value of one of the library's own types: its fields, less the proofs."""

    constructor: str

    def __new__(cls, constructor: str, *fields: Any) -> "Data":
        data = super().__new__(cls, fields)
        data.constructor = constructor
        return data


def cases(value: Any, branches: dict[str, Callable[..., Any]]) -> Any:
    """Pattern matching."""
    match value:
        case Data():
            return branches[value.constructor](*value)
        case tuple():
            return branches["Prod.mk"](*value)
        case bool():
            return branches["Bool.true" if value else "Bool.false"]()
        case int() if "Fin.mk" in branches:
            return branches["Fin.mk"](value)
        case int():
            return branches["Nat.succ"](value - 1) if value else branches["Nat.zero"]()
        case list() if "Option.some" in branches:
            return branches["Option.some" if value else "Option.none"](*value)
    return branches["List.cons"](value[0], value[1:]) if value else branches["List.nil"]()


class Law(Data):
    """A `Probability` with rational masses on finitely many points."""

    def __new__(cls, masses: Iterable[tuple[Any, Real]]) -> "Law":
        masses = list(masses)
        assert sum(mass for _, mass in masses) == 1
        scale = math.lcm(*(mass.denominator for _, mass in masses))
        weights = [(point, int(mass * scale)) for point, mass in masses]

        def average(f: Callable[[Any], Real]) -> Fraction:
            return Fraction(sum(weight * f(point) for point, weight in weights), scale)

        law = super().__new__(cls, "RiskProof.Probability.mk", average)
        law.masses = masses
        return law


def expect(probability: Data, f: Callable[[Any], Real]) -> Real:
    """The sum of each value of `f` times its probability, for a finitely supported law."""
    [measure] = probability
    if isinstance(probability, Law):
        return measure(f)
    values: set[Real] = set()
    measure(lambda point: values.add(f(point)) is not None)
    return sum(value * measure(lambda point, value=value: f(point) == value) for value in values)


@cache
def binomial_masses(n: int, p: Real) -> list[Real]:
    return [math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]


def divide(a: Real, b: Real) -> Real:
    """Lean's division, in which `a / 0` is 0."""
    return Fraction(a, b) if b else 0


@cache
def transcendental(name: str, x: Real) -> Real:
    """`exp`, `log` or `sqrt`, with Lean's values outside their domains."""
    if name != "exp" and x <= 0:
        return UNSPECIFIED if name == "log" else 0
    with mpmath.workprec(BITS):
        value = getattr(mpmath, name)(mpmath.mpf(x.numerator) / x.denominator)
    return Fraction(*map(int, mpmath.libmp.to_rational(value._mpf_)))


def memoized(f: Any) -> Any:
    """A function that remembers its answers, one argument at a time."""
    if not callable(f):
        return f
    answers: dict[Any, Any] = {}

    def remembered(x: Any) -> Any:
        key = tuple(x) if isinstance(x, list) else x
        if (answer := answers.get(key)) is None:
            answer = answers[key] = memoized(f(x))
        return answer

    return remembered
