"""Leaderboards: one row per candidate, with its count or its rounded rate."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from riskproof import limits
from riskproof.counts import Counts
from riskproof.errors import InputError
from riskproof.reading import Reading, Unit
from riskproof.tables import names
from riskproof.tables.cells import ABSENT, meaning, tidy
from riskproof.tables.layout import Layout
from riskproof.tables.shapes.keys import Key, Numbering
from riskproof.tables.shapes.scoring import NO_VALUE, Scorer, tally_notes
from riskproof.tables.shapes.selection import Found, chosen, complete
from riskproof.tables.table import Block, Table
from riskproof.text import counted, quoted

MAX_ROWS = 10**6
_FLOAT_ERROR = Fraction(1, 10**7)
"""A rate that was worked out in single precision can be off by this, however many digits it has."""
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_COUNT = re.compile(rf"\d+([.,]00?)?|{_GROUPED.pattern}|\d(\.\d+)?[eE]\+?\d\d?")


@dataclass(frozen=True)
class _Entry:
    name: str
    text: str
    block: Block
    row: int

    def cell(self, column: int) -> str:
        return self.block.text(column, self.row)

    @property
    def number(self) -> Decimal | str | None:
        return meaning(self.text.removesuffix("%"), True)


def count_leaderboard(table: Table, layout: Layout, reading: Reading) -> Found:
    """Each total is bounded by the most and the fewest errors that fit its rounding."""
    assert reading.examples is not None
    examples, column = limits.examples(reading.examples), layout.values[0]
    if reading.places is not None:
        limits.whole("places", reading.places, 0, limits.MAX_PLACES)
    tally = Counter[str]()
    entries = _entries(Scorer(table, layout, reading, tally), examples)
    every = names.numbered(entry.name for entry in entries)
    listed = {every[position]: entries[position] for position in chosen(every, reading)}
    has_gaps = [entry.number is None for entry in listed.values()]
    listed = {name: listed[name] for name in complete(list(listed), has_gaps, reading)}
    given = [entry for entry in listed.values() if entry.number is not None]
    tally["gaps"] = len(listed) - len(given)
    for entry in listed.values():
        if isinstance(entry.number, str) and not _GROUPED.fullmatch(entry.text):
            raise table.refusal(entry.block, column, entry.row, "is not a number")
        if entry.number is None and not reading.missing:
            raise table.refusal(entry.block, column, entry.row, NO_VALUE)
    unit = reading.unit or _unit(table, column, given, examples)

    most, fewest = {}, {}
    for name, entry in listed.items():
        if entry.number is None:
            most[name] = examples
            continue
        try:
            low, high = _hull(entry, unit, examples, reading.places)
        except ValueError as problem:
            raise table.refusal(entry.block, column, entry.row, str(problem)) from None
        if layout.cells == "scores":
            low, high = examples - high, examples - low
        most[name] = high
        if low < high:
            fewest[name] = low

    outcome = "right" if layout.cells == "scores" else "wrong"
    word = {"count": "number", "fraction": "fraction", "percent": "percentage"}[unit]
    notes = [
        *table.notes,
        f"Read {quoted(table.names[column])} as the {word} of examples {outcome}.",
    ]
    if fewest:
        notes.append(
            f"Rounding leaves the errors of {counted(len(fewest), 'candidate')} open, so the "
            "bounds cover every count that fits."
        )
        if reading.places is None and len(places := {_places(entry) for entry in given}) > 1:
            notes.append(f"If final zeros were dropped, --places {max(places)} narrows them.")
    if repeated := sum(name != entry.name for name, entry in zip(every, entries, strict=True)):
        notes.append(f"Numbered {counted(repeated, 'repeated name')}, as separate candidates.")
    return Found.of(Counts(examples, most, fewest), every, [*notes, *tally_notes(tally, reading)])


def _entries(scorer: Scorer, examples: int) -> list[_Entry]:
    table, layout = scorer.table, scorer.layout
    entries: list[_Entry] = []
    for block in scorer.scan(lambda block: block):
        candidates = Numbering(ABSENT)
        which = candidates.of_rows(table, block, Key.of(block, layout.candidate))
        named, texts = list(candidates), block.texts(layout.values[0])
        entries += [_Entry(named[k], tidy(texts[row]), block, row) for row, k in enumerate(which)]
        if len(entries) > MAX_ROWS:
            raise InputError(
                f"{table.source} has over {MAX_ROWS:,} rows, too many for a leaderboard"
            )
    if len(entries) > 1 and _is_total(entries[-1]):
        entries.pop()
        scorer.tally["totals"] += 1
    _check_sizes(scorer, entries, examples)
    _refuse_repeated_ids(table, layout, entries)
    return entries


def _check_sizes(scorer: Scorer, entries: list[_Entry], examples: int) -> None:
    """A column such as `n` must agree with `--examples`."""
    for column, name in enumerate(scorer.table.names):
        has_role = column in scorer.layout.values or name in scorer.reading.ignore
        if has_role or not names.SIZE.fullmatch(names.plain(name)):
            continue
        for entry in entries:
            if meaning(entry.cell(column).replace(",", "")) != examples and not _is_total(entry):
                problem = f"is not --examples {examples}; --ignore it if it is no sample size"
                raise scorer.table.refusal(entry.block, column, entry.row, problem)


def _refuse_repeated_ids(table: Table, layout: Layout, entries: list[_Entry]) -> None:
    if not layout.ids or (column := layout.ids[0]) in layout.candidate:
        return
    seen: set[str] = set()
    for entry in entries:
        if (text := entry.cell(column)) in seen and text.strip():
            problem = "is repeated, so rows look like examples; leave out --examples"
            raise table.refusal(entry.block, column, entry.row, problem)
        seen.add(text)


def _is_total(entry: _Entry) -> bool:
    """`Average` is not taken for a summary: it may be an ensemble."""
    return entry.name.lower() in ("total", "totals")


def _unit(table: Table, column: int, entries: list[_Entry], examples: int) -> Unit:
    """What the numbers are, where the column's name and its cells leave no doubt."""
    name = names.plain(table.names[column])
    if names.PERCENT.fullmatch(name) and any(
        e.number > 1 for e in entries if isinstance(e.number, Decimal)
    ):
        return "percent"
    if all(entry.text.endswith("%") for entry in entries):
        return "percent"
    whole = all(_COUNT.fullmatch(entry.text) for entry in entries)
    if whole and names.COUNT.fullmatch(name):
        return "count"
    numbers = [entry.number for entry in entries if isinstance(entry.number, Decimal)]
    small, large = any(0 < n <= 1 for n in numbers), any(n > 1 for n in numbers)
    is_rate = names.RATE.fullmatch(name) or not (whole or names.COUNT.fullmatch(name))
    if not large and (is_rate or not whole) and not names.PERCENT.fullmatch(name):
        return "fraction"
    if large and not small and (is_rate or examples == 100):
        return "percent"
    raise InputError(
        f"{table.source}: the numbers in {quoted(table.names[column])} could be read in more than "
        "one way; give --unit count, --unit fraction or --unit percent"
    )


def _places(entry: _Entry) -> int:
    assert isinstance(entry.number, Decimal)
    return max(0, -int(entry.number.as_tuple().exponent))


def _hull(entry: _Entry, unit: Unit, examples: int, places: int | None) -> tuple[int, int]:
    """The least and the greatest count that could have been written so. Ties round either way."""
    number = entry.number
    if unit == "count":
        count = Decimal(entry.text.replace(",", "")) if _GROUPED.fullmatch(entry.text) else number
        if not (
            _COUNT.fullmatch(entry.text)
            and isinstance(count, Decimal)
            and count <= examples
            and count % 1 == 0
        ):
            raise ValueError(f"is not a count from 0 to {examples:,}; check --examples and --unit")
        return int(count), int(count)
    scale = 100 if unit == "percent" or entry.text.endswith("%") else 1
    if not (isinstance(number, Decimal) and 0 <= number <= scale):
        raise ValueError(f"is not from 0 to {scale}; correct it, or check --unit")
    rate = Fraction(number) / scale
    slack = Fraction(1, 2 * scale * 10 ** (_places(entry) if places is None else places))
    slack = max(slack, _FLOAT_ERROR)
    low = max(0, math.ceil((rate - slack) * examples))
    high = min(examples, math.floor((rate + slack) * examples))
    if low > high:
        raise ValueError(
            f"is not a rounding of any count out of {examples:,}; check --examples, or give "
            "--places N if fewer decimal places are good. A mean of graded scores needs its rows"
        )
    return low, high
