"""The answers of `plan` for a gap, and their reports."""

from __future__ import annotations

import json
from decimal import Decimal

import msgspec

from riskproof.messages.text import confidence, counted, printable_json
from riskproof.results.reports.terminal import entries


class _Answer(msgspec.Struct, frozen=True):
    """A number of examples, with what it is for."""

    def to_json(self) -> str:
        """The fields as JSON, with every decimal as a string."""
        fields = msgspec.structs.asdict(self)
        fields.pop("gap_in_words", None)  # only the report has it
        document = json.dumps(fields, indent=1, default=lambda number: f"{number:f}")
        return printable_json(document + "\n")


class SampleSize(_Answer, frozen=True):
    """A number of examples that is enough for any candidates, as `plan` gives without a pilot.

    It prints as a report.

    Attributes:
        examples: This many examples are enough.
        tried: The number of candidates that it allows for.
        gap: The gap to the best, or with `realizable` the risk, that they guarantee.
        delta: The probability that the guarantee may fail.
        realizable: Whether it is about the candidates that make no error.
    """

    examples: int
    tried: int
    gap: Decimal
    delta: Decimal
    realizable: bool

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


class SampleEstimate(_Answer, frozen=True):
    """An estimate of the examples that reach a gap, as `plan` makes from a pilot.

    It is no guarantee, and prints as a report.

    Attributes:
        examples: About this many fresh examples are needed, if a standard error of each of the
            winner's leads was luck.
        examples_if_leads_hold: The same, if it leads each rival by as much as in the pilot.
        pilot_examples: How many examples the pilot has.
        tried: The number of candidates that it allows for.
        gap: The gap to the best that is to be reached, on the loss scale.
        delta: The probability that the guarantee on the fresh examples may fail.
        notes: How the pilot was read.
        estimate: Always true, to tell its JSON from that of a guarantee.
        gap_in_words: The gap in the pilot's metric, such as "1 point of the best in accuracy".
    """

    examples: int
    examples_if_leads_hold: int
    pilot_examples: int
    tried: int
    gap: Decimal
    delta: Decimal
    notes: tuple[str, ...] = ()
    estimate: bool = True
    gap_in_words: str | None = None

    def __repr__(self) -> str:
        within = self.gap_in_words or f"{self.gap:f} of the best in true risk"
        aim = (
            f"certify the winner of these {self.tried:,} candidates within {within}, "
            f"with {confidence(self.delta)}"
        )
        basis = (
            f"This is no guarantee. It scales a pilot of {counted(self.pilot_examples, 'example')}"
        )
        if self.examples_if_leads_hold < self.examples:
            basis += (
                ", and allows that part of the winner's lead was luck. If the whole lead "
                f"holds, about {self.examples_if_leads_hold:,} would do"
            )
        statements = [
            ("Estimate", f"About {counted(self.examples, 'fresh example')} should {aim}."),
            ("Basis", f"{basis}."),
            ("Assumes", "The new examples are drawn as the pilot's were."),
        ]
        if self.notes:
            statements.append(("Input", " ".join(self.notes)))
        return entries(statements)
