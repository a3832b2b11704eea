"""One small problem under each sampling, and what the package says of its every sample."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

import riskproof
from statements.models import coordinates, fixed, grid, independent, law, sample, support, table
from statements.records import field, fraction, saved
from statements.registry import Slack, enumerated
from statements.values import Data, Law, Points, Real, vector

COIN, HEADS, TAILS = law("1/2 1/2"), law("1/4 3/4"), law("3/4 1/4")
LOSS, H = table("0 1", "1 0", "3/4 1"), [0, 1, 2]
"""Under `COIN`, the first two candidates tie and the third is worse."""
DELTA = "0.5"
Sample = tuple[int, ...]


@dataclass(frozen=True)
class Study:
    """Strata of like units: how many, their weight and their law. The weighted mean is `COIN`.

    In a study of clusters, a unit has `sizes[z]` examples if it turns out to be `z`.
    """

    name: str
    sampling: str
    strata: tuple[tuple[int, int, Law], ...]
    sizes: tuple[int, ...] = ()

    @property
    def weights(self) -> list[int]:
        return [weight for count, weight, _ in self.strata for _ in range(count)]

    @property
    def looks_again(self) -> bool:
        return self.sampling in ("anytime", "sizedAnytime")

    @property
    def is_capped(self) -> bool:
        """Whether a cluster weighs as much as its size. Then `COIN` is the size-biased law."""
        return self.sampling in ("sized", "sizedAnytime")

    def model(self, s: Sample) -> dict[str, Any]:
        """A sample, as the variables of a theorem."""
        problem = {"loss": LOSS, "H": H, "P": COIN}
        weight = (lambda _: vector(*self.sizes)) if self.is_capped else fixed(*self.weights)
        return problem | {"m": len(s), "weight": weight, "s": vector(*s)}

    def result(self, function: str, s: Sample) -> tuple[Any, list[Data]]:
        """What the package makes of these units, and the certificates in its Lean file."""
        rows, options = s, dict[str, Any](anytime=self.looks_again)
        if self.name == "groups":
            options["by"] = tuple(f"weight {weight}" for weight in self.weights)
        elif self.sizes:
            options["cluster_size"] = max(self.sizes) if self.is_capped else None
            units = [i for i, z in enumerate(s) for _ in range(self.sizes[z])]
            rows, options["cluster"] = tuple(s[i] for i in units), tuple(f"#{i}" for i in units)
        return _result(function, rows, **options)

    def coverage(
        self, function: str, claims_hold: Callable[[Sample, Any, list[Data]], bool]
    ) -> Slack:
        """Assert that all results share one plan, and that their claims hold often enough.

        Under `anytime`, a sample counts only if the claims hold at every prefix.
        """
        plans = set()

        @cache
        def look(s: Sample, n: int) -> bool:
            result, certificates = self.result(function, s[:n])
            plans.add(repr([field(c, "toPlan") for c in certificates]))
            drawn = field(certificates[0], "sampling")
            assert drawn.constructor.endswith(self.sampling)
            assert self.sampling != "weighted" or field(drawn, "heaviest") == max(self.weights)
            assert sum(fraction(field(c, "delta")) for c in certificates) <= Fraction(DELTA)
            return claims_hold(s, result, certificates)

        m = len(self.weights)
        if self.looks_again:
            [probability] = independent(*[self.strata[0][2]] * m)

            def every_look(s: Sample) -> bool:
                # Sorting a prefix leaves its result as it is, and what follows it is not counted.
                looks = [look((*sorted(s[:n]), *[n % 2] * (m - n)), n) for n in range(1, m + 1)]
                return all(looks)

            chance: Real = probability(every_look)
        else:
            [probability] = independent(*(sample(P, n)["Pr"] for n, _, P in self.strata))
            chance = probability(lambda parts: look(sum(parts, ()), m))
        assert len(plans) == 1
        assert 1 - Fraction(DELTA) <= chance
        return enumerated(f"`{function}`, m = {m}, {self.name}", [(1 - Fraction(DELTA), chance)])


SMALL_OFTEN = law("2/3 1/3")
UNLIKE = (3, 2, HEADS), (6, 1, TAILS)
PLAIN, GROUPS, *CLUSTERS, ANYTIME = STUDIES = (
    Study("independent", "independent", ((7, 1, COIN),)),
    Study("groups", "weighted", UNLIKE),
    Study("clusters", "independent", ((7, 1, COIN),), sizes=(1, 3)),
    Study("capped clusters", "sized", ((9, 1, SMALL_OFTEN),), sizes=(1, 2)),
    Study("capped clusters, anytime", "sizedAnytime", ((9, 1, SMALL_OFTEN),), sizes=(1, 2)),
    Study("anytime", "anytime", ((7, 1, COIN),)),
)


@cache
def _result(function: str, rows: Sample, **options: Any) -> tuple[Any, list[Data]]:
    columns = {str(h): [float(LOSS(h)(z)) for z in rows] for h in H}
    options = {name: list(x) if isinstance(x, tuple) else x for name, x in options.items()}
    options["only"] = list(columns)  # or a column of fractions might be taken for no candidate
    options |= {"baseline": "0"} if function == "compare" else {}
    result = getattr(riskproof, function)(columns, losses=True, delta=DELTA, **options)
    return result, certificates_of(result)


def certificates_of(result: Any) -> list[Data]:
    """The certificates that the kernel would check for a result."""
    literal = importlib.import_module(f"riskproof.kinds.{result.kind}.literal")
    return saved(literal.lean_source(result))


def tosses(*weights: int) -> dict[str, Any]:
    """Fair tosses of these weights and the two tied candidates, as the variables of a theorem."""
    Pr = independent(*[COIN] * len(weights))
    model = {"reals": grid("1/4 1/2 3/4"), "Omega": support(Pr), "Z": support(COIN), "Pr": Pr}
    model |= {"iota": Points(range(2)), "P": COIN, "m": len(weights), "S": coordinates}
    return model | {"weight": fixed(*weights), "loss": LOSS}
