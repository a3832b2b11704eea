"""Leaderboards: one row per candidate, with its count or its rounded rate."""

import math
import re
from collections.abc import Iterator
from decimal import Context, Decimal
from fractions import Fraction
from itertools import chain

from msgspec import Struct

from riskproof.common import validation
from riskproof.common.validation import BILLION, LossSum
from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.cells import meaning, tidy
from riskproof.inputs.count.findings import Fault
from riskproof.inputs.count.partition import CANDIDATE, TOTALS, Partition
from riskproof.inputs.count.scan import Scan
from riskproof.inputs.reading import Unit
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.selection import chosen, complete
from riskproof.losses import Losses
from riskproof.messages.text import counted, quoted

MAX_ROWS = 10**6
_EXACT = Context(prec=40)  # not the caller's, which may be too coarse
_FLOAT_ERROR = Fraction(1, 10**7)
"""A rate that was worked out in single precision can be off by this, however many digits it has."""
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_COUNT = re.compile(rf"\d+([.,]00?)?|{_GROUPED.pattern}|\d(\.\d+)?[eE]\+?\d\d?")


class Entry(Struct, frozen=True):
    """One row of a leaderboard."""

    name: str
    text: str
    row: int

    @property
    def number(self) -> Decimal | str | None:
        """The row's number: None if it is missing, and a text if it is no number."""
        return meaning(self.text.removesuffix("%"), True)


class Leaderboard:
    """A scanned table of totals. Each is bounded by the most and fewest errors that fit it."""

    def __init__(self, scan: Scan) -> None:
        assert scan.reading.examples is not None
        self.scan = scan
        self.examples = validation.examples(scan.reading.examples)
        [self.column] = scan.schema.counted
        if scan.reading.places is not None:
            validation.whole("places", scan.reading.places, 0, validation.MAX_PLACES)
        if scan.findings.rows > MAX_ROWS:
            raise InputError(
                f"{scan.source} has over {MAX_ROWS:,} rows, too many for a leaderboard"
            )
        found = chain.from_iterable(scan.partitions.summaries(_entries))
        self.entries = sorted(found, key=lambda entry: entry.row)
        # `Average` is not taken for a summary: it may be an ensemble.
        last = self.entries[-1].name.lower()
        self.has_total = len(self.entries) > 1 and bool(re.fullmatch("(grand )?totals?", last))
        if self.has_total:
            self.entries.pop()
        self.every = names.numbered(entry.name for entry in self.entries)
        by_name = dict(zip(self.every, self.entries, strict=True))
        self.listed = {name: by_name[name] for name in chosen(self.every, scan.reading)}

    def losses(self) -> Losses:
        """The total loss of each listed candidate."""
        reading = self.scan.reading
        examples = self.examples
        self._refuse_bad_cells()
        missing = {name for name, entry in self.listed.items() if entry.number is None}
        listed = {name: self.listed[name] for name in complete(list(self.listed), missing, reading)}
        given = [entry for entry in listed.values() if entry.number is not None]
        unit = reading.unit or _unit(self.scan.source, self.column, given, examples)
        most: dict[str, LossSum] = {}
        fewest: dict[str, LossSum] = {}
        for name, entry in listed.items():
            low, most[name] = self._errors(entry, unit)
            if low < most[name]:
                fewest[name] = low
        rounded = len(fewest.keys() - missing)
        notes = tuple(self._notes(unit, given, rounded, len(missing & listed.keys())))
        left_out = [name for name in self.every if name not in listed]
        return Losses(
            examples, most, fewest, self._reads_means(unit), left_out=left_out, notes=notes
        )

    def _refuse_bad_cells(self) -> None:
        """Refuse a listed row whose result is no number, or is missing."""
        for entry in self.listed.values():
            if isinstance(entry.number, str) and not _GROUPED.fullmatch(entry.text):
                raise self._refusal(Check.BAD_CELL, entry, "is not a number")
            if entry.number is None and not self.scan.reading.missing:
                raise self._refusal(Check.MISSING_RESULTS, entry, "is a missing result")

    def _errors(self, entry: Entry, unit: Unit) -> tuple[LossSum, LossSum]:
        """The fewest and the most errors that a row can stand for."""
        reading = self.scan.reading
        examples = self.examples
        if entry.number is None:
            return (0 if reading.missing == "unknown" else examples), examples
        # A mean's total is held in billionths, and a count in ones.
        grid = BILLION if self._reads_means(unit) else 1
        try:
            if unit == "count":
                low = high = _count(entry, examples)
            elif self._reads_means(unit):
                least, most = _rates(entry, unit, reading.places)
                low = math.floor(least * examples * grid)
                high = math.ceil(most * examples * grid)
            else:
                low, high = _counts(*_rates(entry, unit, reading.places), examples)
        except ValueError as problem:
            raise self._refusal(Check.NOT_A_COUNT, entry, str(problem)) from None
        if self._holds_scores:
            low, high = examples * grid - high, examples * grid - low
        if self._reads_means(unit):
            return _EXACT.divide(low, grid), _EXACT.divide(high, grid)
        return low, high

    def _reads_means(self, unit: Unit) -> bool:
        """Whether a rate is taken as it is, and not as a count of right answers."""
        return self.scan.reading.means and unit != "count"

    @property
    def _holds_scores(self) -> bool:
        return self.scan.schema.values[0].cells == "scores"

    def _refusal(self, check: Check, entry: Entry, problem: str) -> Refusal:
        fault = Fault(entry.row, self.column, entry.text, problem)
        return Refusal(check, fault.message(self.scan.places))

    def _notes(self, unit: Unit, given: list[Entry], rounded: int, missing: int) -> Iterator[str]:
        """Notes on how the numbers were read."""
        reading = self.scan.reading
        outcome = "right" if self._holds_scores else "wrong"
        word = {"count": "number", "fraction": "fraction", "percent": "percentage"}[unit]
        if self._reads_means(unit):
            yield f"Read {quoted(self.column)} as a mean over the examples, given as a {word}."
        else:
            yield f"Read {quoted(self.column)} as the {word} of examples {outcome}."
        if rounded:
            total = "mean" if self._reads_means(unit) else "count"
            yield (
                f"Rounding leaves the errors of {counted(rounded, 'candidate')} open, so the "
                f"bounds cover every {total} that fits."
            )
            shown = {_places(entry) for entry in given}
            if reading.places is None and len(shown) > 1:
                yield f"If final zeros were dropped, --places {max(shown)} narrows them."
        repeated = len(self.entries) - len({entry.name for entry in self.entries})
        if repeated:
            yield f"Numbered {counted(repeated, 'repeated name')}, as separate candidates."
        if missing and reading.missing == "error":
            yield f"A missing result counts as an error ({missing:,} here)."
        if self.has_total:
            yield "Skipped 1 summary row at the end."


def _entries(partition: Partition) -> list[Entry]:
    """The name, the number and the position of each row."""
    rows = zip(
        partition[CANDIDATE].cells(),
        partition[TOTALS].cells(),
        partition.rows.tolist(),
        strict=True,
    )
    return [Entry(name, tidy(text), row) for name, text, row in rows]


def _unit(source: str, column: str, entries: list[Entry], examples: int) -> Unit:
    """What the numbers are, where the column's name and its cells leave no doubt."""
    numbers = [entry.number for entry in entries if isinstance(entry.number, Decimal)]
    small = any(0 < number <= 1 for number in numbers)
    large = any(number > 1 for number in numbers)
    if large and names.fits(column, names.PERCENT):
        return "percent"
    if all(entry.text.endswith("%") for entry in entries):
        return "percent"
    whole = all(_COUNT.fullmatch(entry.text) for entry in entries)
    if whole and names.fits(column, names.COUNT):
        return "count"
    is_rate = names.fits(column, names.RATE) or not (whole or names.fits(column, names.COUNT))
    if not large and (is_rate or not whole) and not names.fits(column, names.PERCENT):
        return "fraction"
    if large and not small and (is_rate or examples == 100):
        return "percent"
    raise Refusal(
        Check.UNKNOWN_UNIT,
        f"{source}: the numbers in {quoted(column)} could be counts, fractions or percentages; "
        "say which with --unit",
        proposals=[{"unit": unit} for unit in ("percent", "count", "fraction")],
    )


def _places(entry: Entry) -> int:
    """To how many decimal places an entry's number is written."""
    assert isinstance(entry.number, Decimal)
    return max(0, -int(entry.number.as_tuple().exponent))


def _count(entry: Entry, examples: int) -> int:
    """The count that an entry gives."""
    grouped = _GROUPED.fullmatch(entry.text)
    count = Decimal(entry.text.replace(",", "")) if grouped else entry.number
    if not (
        _COUNT.fullmatch(entry.text)
        and isinstance(count, Decimal)
        and count <= examples
        and count % 1 == 0
    ):
        raise ValueError(f"is not a count from 0 to {examples:,}; check --examples and --unit")
    return int(count)


def _rates(entry: Entry, unit: Unit, places: int | None) -> tuple[Fraction, Fraction]:
    """The least and the greatest rate that could have been written so. Ties round either way."""
    number = entry.number
    scale = 100 if unit == "percent" or entry.text.endswith("%") else 1
    if not (isinstance(number, Decimal) and 0 <= number <= scale):
        raise ValueError(f"is not from 0 to {scale}; correct it, or check --unit")
    rate = Fraction(number) / scale
    slack = Fraction(1, 2 * scale * 10 ** (_places(entry) if places is None else places))
    slack = max(slack, _FLOAT_ERROR)
    return max(rate - slack, Fraction(0)), min(rate + slack, Fraction(1))


def _counts(least: Fraction, most: Fraction, examples: int) -> tuple[int, int]:
    """The least and the greatest count whose rate lies between these."""
    low = math.ceil(least * examples)
    high = math.floor(most * examples)
    if low > high:
        raise ValueError(
            f"is not a rounding of any count out of {examples:,}; check --examples, or give "
            "--places N if fewer decimal places are good. A mean of graded scores needs its rows, "
            "or certify --method kl"
        )
    return low, high
