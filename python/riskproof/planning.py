"""How many examples are enough, by the sample-complexity theorems."""

import json
import math
from decimal import Context, Decimal
from fractions import Fraction

import msgspec

from riskproof import limits
from riskproof.errors import InputError
from riskproof.reports.terminal import entries
from riskproof.text import confidence, counted


class SampleSize(msgspec.Struct, frozen=True):
    """What `plan` returns. It prints as a report."""

    examples: int
    """This many examples are enough."""
    tried: int
    gap: Decimal
    delta: Decimal
    realizable: bool

    def to_json(self) -> str:
        """The fields as JSON, with every decimal as a string."""
        fields = msgspec.structs.asdict(self)
        return json.dumps(fields, indent=1, default=lambda number: f"{number:f}") + "\n"

    def __repr__(self) -> str:
        candidates = counted(self.tried, "candidate")
        if self.realizable:
            claim = f"any of {candidates} that makes no error has true risk at most {self.gap:f}"
            caveat = "It says nothing of a candidate that makes an error."
        else:
            claim = (
                f"the one of {candidates} with the fewest errors is within {self.gap:f} "
                "of the best in true risk"
            )
            caveat = "This is the worst case: similar or accurate candidates need far fewer."
        assumptions = "The examples are independent draws, and the candidates are fixed beforehand."
        return entries(
            [
                ("Examples", f"{self.examples:,} are enough"),
                ("Guarantee", f"With {confidence(self.delta)}, {claim}. {caveat}"),
                ("Assumes", assumptions),
            ]
        )


def plan(
    *, tried: int, gap: limits.Number, delta: limits.Number = "0.05", realizable: bool = False
) -> SampleSize:
    """The examples that bring the selected candidate within `gap` of the best: 2 log(2K/δ) / gap².

    With `realizable`, the examples after which every candidate that has made no error has true
    risk at most `gap`: log(K/δ) / gap.

    >>> plan(tried=100, gap=0.02).examples, plan(tried=100, gap=0.02, realizable=True).examples
    (41471, 381)
    """
    tried, delta, gap = limits.tried(tried), limits.delta(delta), limits.proportion("gap", gap)
    if not gap:
        raise InputError("gap must be above 0: no number of examples closes it")
    precise = Context(prec=500)  # more than the digits of any δ and any answer together
    ratio = precise.divide(tried if realizable else 2 * tried, delta)
    logarithm = Fraction(precise.ln(ratio)) + Fraction(1, 10**490)
    needed = logarithm / Fraction(gap) if realizable else 2 * logarithm / Fraction(gap) ** 2
    return SampleSize(math.ceil(needed), tried, gap, delta, realizable)
