"""What `plan` makes of a pilot and some requirements. It is no guarantee."""

import json
from collections.abc import Sequence
from decimal import Decimal
from functools import partial

import msgspec

from riskproof.kinds.requirements.record import Certificate
from riskproof.kinds.requirements.trials import trials_of
from riskproof.messages.text import confidence, counted, printable_json, quoted_list
from riskproof.results.reports.content import Row, Table
from riskproof.results.reports.terminal import entries, table_lines


class Need(msgspec.Struct, frozen=True):
    """The fresh examples, in all the groups together, that one row of a gate takes to pass."""

    candidate: str
    requirement: str
    group: str | None
    examples: int | None
    """It passes on so many about four times in five. None if it misses its target in the pilot."""
    examples_for_even_odds: int | None
    """It passes on so many about half the time."""


class GateEstimate(msgspec.Struct, frozen=True):
    """An estimate of the examples that pass a gate, as `plan` makes from a pilot.

    It is no guarantee, and prints as a report.

    Attributes:
        examples: The most that any row of the `hopeful` candidates needs. None if there are none.
        hopeful: The candidates that could pass, as they are within every target in the pilot.
        needs: For each `candidate`, `requirement` and `group`, the `examples` on which it passes
            about four times in five, and the `examples_for_even_odds`.
        pilot_examples: How many examples the pilot has.
        tried: The number of candidates that it allows for.
        delta: The probability that the gate's verdict may be wrong.
        notes: How the pilot was read.
        estimate: Always true, to tell its JSON from that of a guarantee.
    """

    examples: int | None
    hopeful: tuple[str, ...]
    needs: tuple[Need, ...]
    pilot_examples: int
    tried: int
    delta: Decimal
    notes: tuple[str, ...]
    estimate: bool = True

    def to_json(self) -> str:
        """The fields as JSON, with every decimal as a string."""
        fields = msgspec.to_builtins(self, builtin_types=(Decimal,))
        return printable_json(json.dumps(fields, indent=1, default="{:f}".format) + "\n")

    def __repr__(self) -> str:
        if self.examples is None:
            finding = "No candidate is within every target in the pilot, so none is likely to pass."
        else:
            finding = (
                f"About {counted(self.examples, 'fresh example')} should let "
                f"{quoted_list(self.hopeful)} pass the gate, with {confidence(self.delta)}."
            )
        basis = (
            f"This is no guarantee. It takes the rates in a pilot of "
            f"{counted(self.pilot_examples, 'example')} as true, and gives the examples on which "
            "each requirement would then pass about 4 times in 5, or about half the time. One that "
            "is not within its target in the pilot has no figure."
        )
        closing = [
            ("Basis", basis),
            ("Assumes", "The new examples are drawn as the pilot's were."),
            ("Input", " ".join(self.notes)),
        ]
        table = "\n".join(table_lines(self._table()))
        return f"{entries([('Estimate', finding)])}\n\n{table}\n\n{entries(closing)}"

    def _table(self) -> Table:
        """The rows that need most come first, but for those of candidates that cannot pass."""
        several = len({need.candidate for need in self.needs}) > 1

        def name(need: Need) -> str:
            text = f"{need.candidate}: {need.requirement}" if several else need.requirement
            return text if need.group is None else f"{text} in {need.group}"

        def cells(need: Need) -> list[str]:
            figures = need.examples, need.examples_for_even_odds
            return ["-" if figure is None else f"{figure:,}" for figure in figures]

        def order(need: Need) -> tuple[bool, bool, int]:
            hopeless = need.candidate not in self.hopeful
            return hopeless, need.examples is not None, -(need.examples or 0)

        needs = sorted(self.needs, key=order)
        rows = [Row(name(need), partial(cells, need), "plain") for need in needs]
        return Table("Requirements", ("requirement", "4 in 5", "1 in 2"), rows)


def gate_estimate(pilot: Certificate, notes: Sequence[str]) -> GateEstimate:
    """Scale each row of a pilot's certificate. Groups keep their shares of the examples."""
    from riskproof.kinds.requirements.needs import examples_to_pass

    trials = trials_of(pilot)
    needs = []
    hopeful = {}
    for position, candidate in enumerate(pilot.candidates):
        own = [
            Need(
                candidate.name,
                row.requirement,
                row.group,
                examples_to_pass(pilot, trial, position, likely=True),
                examples_to_pass(pilot, trial, position, likely=False),
            )
            for trial, row in zip(trials, candidate.requirements, strict=True)
        ]
        if all(need.examples for need in own):
            hopeful[candidate.name] = max(need.examples or 0 for need in own)
        needs += own
    return GateEstimate(
        examples=max(hopeful.values(), default=None),
        hopeful=tuple(hopeful),
        needs=tuple(needs),
        pilot_examples=pilot.examples,
        tried=pilot.tried,
        delta=pilot.delta,
        notes=tuple(notes),
    )
