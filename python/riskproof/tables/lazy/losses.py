"""A column's losses as expressions, by the rules that `cells` and `units` apply to arrays."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import narwhals as nw

from riskproof.errors import InputError
from riskproof.reading import Kind
from riskproof.tables.cells import Meaning, meaning
from riskproof.tables.units import ONE
from riskproof.text import quoted

Frame: TypeAlias = nw.LazyFrame[Any]

MAX_CLASSES = 100_000
_NO_VALUE = ""
_ABSENT, _INVALID = -2.0, -1.0


def flag(condition: nw.Expr) -> nw.Expr:
    return condition.cast(nw.Int64)


def with_losses(
    frame: Frame,
    columns: Sequence[str],
    label: str | None,
    cells: Kind,
    keep: Mapping[str, nw.Expr],
) -> Frame:
    """For each column k: its loss in billionths, `low{k}` and `high{k}`; `gap{k}`, which is 1 where
    it has no value, and so the loss 1; and `bad{k}`, which is 1 where the label is missing or the
    number is not from 0 to 1. `keep` gives any further columns."""
    schema = frame.collect_schema()
    if label is None:
        cleaned = {f"x{k}": _number(name, schema[name]) for k, name in enumerate(columns)}
        parts = [_of_number(nw.col(name), cells) for name in cleaned]
    else:
        classes = list(_classes(frame, [*columns, label]))
        cleaned = {f"x{k}": cell for k, (cell, _) in enumerate(classes)}
        cleaned |= {f"absent{k}": absent for k, (_, absent) in enumerate(classes)}
        parts = [_of_prediction(k, len(columns)) for k in range(len(columns))]
    named = {
        f"{role}{k}": expression
        for k, part in enumerate(parts)
        for role, expression in zip(("low", "high", "gap", "bad"), part, strict=True)
    }
    return frame.select(**cleaned, **keep).select(*keep, **named)


def _of_prediction(k: int, label: int) -> tuple[nw.Expr, ...]:
    gap = nw.col(f"absent{k}")
    loss = flag(gap | (nw.col(f"x{k}") != nw.col(f"x{label}")).fill_null(True)) * ONE
    return loss, loss, flag(gap), flag(nw.col(f"absent{label}"))


def _classes(frame: Frame, columns: Sequence[str]) -> Iterator[tuple[nw.Expr, nw.Expr]]:
    """Each column in a form that is equal where cells mean the same, and where it has no value."""
    schema = frame.collect_schema()
    if all(schema[name].is_numeric() or schema[name] == nw.Boolean for name in columns):
        for name in columns:
            cell = nw.col(name)
            yield (
                flag(cell.fill_null(False)) if schema[name] == nw.Boolean else cell,
                _absent(name, schema[name]),
            )
        return
    texts = [as_text(name) for name in columns]
    spellings: dict[Meaning, list[str]] = {None: [_NO_VALUE]}
    for text in distinct(frame, texts):
        spellings.setdefault(meaning(text), []).append(text)
    respelled = {
        other: same[0] for same in spellings.values() for other in same[1:] if other != same[0]
    }
    for cell in texts:
        if respelled:
            cell = cell.replace_strict(respelled, default=cell, return_dtype=nw.String)
        yield cell, cell == _NO_VALUE


def as_text(column: str) -> nw.Expr:
    return nw.col(column).cast(nw.String).fill_null(_NO_VALUE)


def distinct(frame: Frame, texts: Sequence[nw.Expr]) -> list[str]:
    """The names of the classes are all that comes back besides counts."""
    cells = frame.select(**{f"x{k}": text for k, text in enumerate(texts)})
    stacked = cells.unpivot(variable_name="column", value_name="text").select("text")
    found: list[str] = stacked.unique().head(MAX_CLASSES + 1).collect()["text"].to_list()
    if len(found) > MAX_CLASSES:
        raise InputError(
            f"the data has over {MAX_CLASSES:,} different texts; compare predictions with labels "
            "in the query, and pass the result with scores=True"
        )
    return found


def _absent(name: str, kind: nw.dtypes.DType) -> nw.Expr:
    cell = nw.col(name)
    return cell.is_null() | cell.is_nan().fill_null(True) if kind.is_float() else cell.is_null()


def _number(name: str, kind: nw.dtypes.DType) -> nw.Expr:
    """The cell if it is from 0 to 1, or else a mark."""
    if not (kind.is_numeric() or kind == nw.Boolean):
        raise InputError(
            f"the data: column {quoted(name)} holds {kind}, not numbers; cast it, or ignore it"
        )
    cell = nw.col(name)
    # By way of its text, a narrow float becomes the number that it prints as.
    cell = cell.cast(nw.String) if kind == nw.Float32 else cell
    number = cell.cast(nw.Float64)
    checked = nw.when(number.is_between(0, 1)).then(number).otherwise(_INVALID)
    return nw.when(_absent(name, kind)).then(_ABSENT).otherwise(checked)


def _of_number(marked: nw.Expr, cells: Kind) -> tuple[nw.Expr, ...]:
    gap = marked == _ABSENT
    number = nw.when(marked >= 0).then(marked).otherwise(float(cells == "losses"))
    nearest = (number * ONE).round()
    # Divide by a column: polars would multiply by a constant's reciprocal, which rounds twice.
    parsed, units = nearest / (nearest * 0 + ONE), nearest.cast(nw.Int64)
    low, high = units - flag(number < parsed), units + flag(number > parsed)
    if cells == "scores":
        low, high = ONE - high, ONE - low
    return low, high, flag(gap), flag(marked == _INVALID)
