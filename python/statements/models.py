"""Small learning problems whose samples can be enumerated."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from statements.values import Law, Points, Real, vector


def fractions(text: str) -> list[Fraction]:
    return [Fraction(word) for word in text.split()]


def grid(text: str) -> Points:
    """The reals that a quantifier tries."""
    return Points(fractions(text))


def law(masses: str, points: Sequence[Any] | None = None) -> Law:
    """A law on the given points, or else on 0, 1, and so on."""
    weights = fractions(masses)
    return Law(zip(points or range(len(weights)), weights, strict=True))


def table(*rows: str) -> Any:
    """A function of a hypothesis and a point, with a row of values for each hypothesis."""
    whole = [[int(x) if x.denominator == 1 else x for x in fractions(row)] for row in rows]
    return vector(*(vector(*row) for row in whole))


def independent(*laws: Law) -> Law:
    """The law of a tuple of independent draws."""
    draws = (zip(*draw, strict=True) for draw in itertools.product(*(one.masses for one in laws)))
    return Law((points, math.prod(masses)) for points, masses in draws)


def fixed(*weights: int) -> Any:
    """Weights that depend on a unit's place in the sample, and not on the unit."""
    return lambda i: lambda _: weights[i]


def unweighted(_: int) -> Any:
    """The weight of every unit is one."""
    return lambda _: 1


def coordinates(i: int) -> Any:
    return lambda sample: sample[i]


def sample(P: Law, m: int) -> dict[str, Any]:
    """An IID sample of size `m`, as the variables of a theorem.

    Samples that differ only in order are merged, which leaves the probability of every symmetric
    event as it is. The merged space is not a product, so the hypothesis `iid` is taken as true.
    """

    def chance(draw: tuple[tuple[Any, Real], ...]) -> Real:
        orders = math.factorial(m) // math.prod(map(math.factorial, Counter(draw).values()))
        return orders * math.prod(mass for _, mass in draw)

    draws = itertools.combinations_with_replacement(P.masses, m)
    Pr = Law((tuple(point for point, _ in draw), chance(draw)) for draw in draws)
    return {"Omega": support(Pr), "Pr": Pr, "m": m, "P": P, "S": coordinates, "iid": True}


def support(P: Law) -> Points:
    return Points(point for point, _ in P.masses)


def problem(masses: str, m: int, *losses: str) -> dict[str, Any]:
    """A sample from a law on 0, 1, and so on, and a class with these losses."""
    P, H = law(masses), list(range(len(losses)))
    return sample(P, m) | {"Z": support(P), "iota": Points(H), "H": H, "loss": table(*losses)}


def with_events(model: dict[str, Any]) -> dict[str, Any]:
    """The same problem, with the events `wrong h` in place of its 0-1 losses."""
    rest = {name: value for name, value in model.items() if name != "loss"}
    return rest | {"wrong": lambda h: lambda z: model["loss"](h)(z) == 1}
