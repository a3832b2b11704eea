"""An objective: the observed value by which one of the candidates that passed is selected."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from msgspec.structs import replace

from riskproof.errors import InputError
from riskproof.inputs.schema import Measure
from riskproof.kinds.requirements.conditions import to_count
from riskproof.requirements import parse_measure, records


@dataclass(frozen=True)
class Objective:
    """What to maximize or minimize. No theorem is about it, so it needs no scale."""

    measure: records.Measure
    maximize: bool

    @classmethod
    def parse(cls, text: str) -> "Objective":
        """Read what `str` gives, such as "minimize cost"."""
        verb, _, measure = text.partition(" ")
        if verb not in ("maximize", "minimize"):
            raise InputError("an objective must start with maximize or minimize")
        return cls(parse_measure(measure), verb == "maximize")

    def __str__(self) -> str:
        return f"{'maximize' if self.maximize else 'minimize'} {self.measure}"

    @property
    def counted(self) -> Measure:
        """What is read for it."""
        return replace(to_count(self.measure, rising=self.maximize), real=not self.measure.built_in)

    def best(self, values: Sequence[tuple[str, Decimal | None]]) -> str | None:
        """The name with the best value, or the first of equals. Having no value is the worst."""
        known = [(name, value) for name, value in values if value is not None]
        if not known:
            return values[0][0] if values else None
        return (max if self.maximize else min)(known, key=lambda pair: pair[1])[0]
