"""Leaderboards: one row per candidate, with its count or its rounded rate."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import chain

from riskproof import limits
from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.cells import ABSENT, meaning, tidy
from riskproof.inputs.count.part import CANDIDATE, TOTALS, Part
from riskproof.inputs.count.repeats import refuse_splits
from riskproof.inputs.count.roles import Roles
from riskproof.inputs.count.scorer import NO_VALUE, Contents
from riskproof.inputs.count.suspects import refuse_splits_as_candidates
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading, Unit
from riskproof.inputs.selection import chosen, complete
from riskproof.inputs.table import NO_ID, Fault, Places
from riskproof.losses import Losses
from riskproof.shards import Shards
from riskproof.text import counted, option, quoted, quoted_list

MAX_ROWS = 10**6
_OTHER_EXAMPLES = (Hint.GROUP, Hint.MEASURE, Hint.ID)
_FLOAT_ERROR = Fraction(1, 10**7)
"""A rate that was worked out in single precision can be off by this, however many digits it has."""
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_COUNT = re.compile(rf"\d+([.,]00?)?|{_GROUPED.pattern}|\d(\.\d+)?[eE]\+?\d\d?")


@dataclass(frozen=True)
class _Entry:
    name: str
    text: str
    row: int
    sides: dict[int, str]

    @property
    def number(self) -> Decimal | str | None:
        return meaning(self.text.removesuffix("%"), True)


def count_leaderboard(
    parts: Shards[Part], roles: Roles, contents: Contents, reading: Reading, places: Places
) -> Losses:
    """Each total is bounded by the most and the fewest errors that fit its rounding."""
    assert reading.examples is not None
    examples, column = limits.examples(reading.examples), roles.names[roles.values[0]]
    if reading.places is not None:
        limits.whole("places", reading.places, 0, limits.MAX_PLACES)

    def refusal(entry: _Entry, problem: str) -> InputError:
        return places.refusal(Fault(entry.row, column, entry.text, problem))

    if contents.counts["rows"] > MAX_ROWS:
        raise InputError(f"{roles.source} has over {MAX_ROWS:,} rows, too many for a leaderboard")
    found = chain.from_iterable(parts.summaries(partial(_entries, roles)))
    entries = sorted(found, key=lambda entry: entry.row)
    # `Average` is not taken for a summary: it may be an ensemble.
    if len(entries) > 1 and re.fullmatch("(grand )?totals?", entries[-1].name.lower()):
        contents.summaries.add(Fault(entries.pop().row, column, "", NO_ID))
    _check_sides(roles, entries, examples, places)
    every = names.numbered(entry.name for entry in entries)
    listed = {every[position]: entries[position] for position in chosen(every, reading)}
    refuse_splits_as_candidates(list(listed), reading)
    missing = {name for name, entry in listed.items() if entry.number is None}
    listed = {name: listed[name] for name in complete(list(listed), missing, reading)}
    given = [entry for entry in listed.values() if entry.number is not None]
    contents.missing.update(missing)
    for entry in listed.values():
        if isinstance(entry.number, str) and not _GROUPED.fullmatch(entry.text):
            raise refusal(entry, "is not a number")
        if entry.number is None and not reading.missing:
            raise refusal(entry, NO_VALUE)
    unit = reading.unit or _unit(roles.source, column, given, examples)

    most, fewest = {}, {}
    for name, entry in listed.items():
        if entry.number is None:
            most[name] = examples
            continue
        try:
            low, high = _hull(entry, unit, examples, reading.places)
        except ValueError as problem:
            raise refusal(entry, str(problem)) from None
        if roles.cells == "scores":
            low, high = examples - high, examples - low
        most[name] = high
        if low < high:
            fewest[name] = low

    outcome = "right" if roles.cells == "scores" else "wrong"
    word = {"count": "number", "fraction": "fraction", "percent": "percentage"}[unit]
    notes = [f"Read {quoted(column)} as the {word} of examples {outcome}."]
    if fewest:
        notes.append(
            f"Rounding leaves the errors of {counted(len(fewest), 'candidate')} open, so the "
            "bounds cover every count that fits."
        )
        if reading.places is None and len(shown := {_places(entry) for entry in given}) > 1:
            notes.append(f"If final zeros were dropped, --places {max(shown)} narrows them.")
    if repeated := sum(name != entry.name for name, entry in zip(every, entries, strict=True)):
        notes.append(f"Numbered {counted(repeated, 'repeated name')}, as separate candidates.")
    left_out = [name for name in every if name not in listed]
    return Losses(examples, most, fewest, left_out=left_out, notes=tuple(notes))


def _entries(roles: Roles, part: Part) -> list[_Entry]:
    sides = {position: part[side.name].cells() for position, side in roles.sides.items()}
    rows = zip(part[CANDIDATE].cells(), part[TOTALS].cells(), part.rows.tolist(), strict=True)
    return [
        _Entry(name, tidy(text), row, {position: cells[k] for position, cells in sides.items()})
        for k, (name, text, row) in enumerate(rows)
    ]


def _check_sides(roles: Roles, entries: list[_Entry], examples: int, places: Places) -> None:
    """Every row must be a candidate's result on the same examples."""
    naming = roles.named(roles.candidate)
    for entry in (entry for entry in entries if entry.name in ABSENT):
        raise places.refusal(Fault(entry.row, naming[0], entry.name, NO_ID))
    repeated = len({entry.name for entry in entries}) < len(entries)
    for position, side in roles.sides.items():
        values = list(dict.fromkeys(entry.sides[position] for entry in entries))
        refuse_splits(roles, side, values)
        sizes = {text: meaning(text.replace(",", "")) for text in values}
        if side.hint is Hint.SIZE or (side.holds == "integers" and examples in sizes.values()):
            for entry in (entry for entry in entries if sizes[entry.sides[position]] != examples):
                problem = (
                    f"is not --examples {examples}; remove the row, as it cannot be compared, "
                    f"or give {option('--ignore', side.name)} if this is no sample size"
                )
                raise places.refusal(Fault(entry.row, side.name, entry.sides[position], problem))
        pairs = len({(entry.name, entry.sides[position]) for entry in entries})
        tells_apart = (
            repeated
            and side.hint is None
            and side.holds in ("words", "codes")
            and pairs == len(entries)
        )
        if len(values) > 1 and (tells_apart or (repeated and side.hint in _OTHER_EXAMPLES)):
            other = f", or {option('--candidate', *naming, side.name)} if they are candidates"
            raise InputError(
                f"{roles.source}: a name has a row for each {quoted(side.name)}: "
                f"{quoted_list(values)}; give {side.choosing(values[0])} if "
                f"these have their own examples{other * tells_apart}"
            )


def _unit(source: str, column: str, entries: list[_Entry], examples: int) -> Unit:
    """What the numbers are, where the column's name and its cells leave no doubt."""
    name = names.plain(column)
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
        f"{source}: the numbers in {quoted(column)} could be read in more than "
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
