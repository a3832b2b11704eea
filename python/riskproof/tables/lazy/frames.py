"""Counting a wide or a long lazy frame by queries."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw

from riskproof import limits
from riskproof.counts import Counts
from riskproof.errors import InputError
from riskproof.reading import Kind, Reading
from riskproof.tables import names as column_names
from riskproof.tables.formats.arrays import SOURCE
from riskproof.tables.layout import Layout, lay_out
from riskproof.tables.lazy.losses import Frame, as_text, distinct, flag, with_losses
from riskproof.tables.ledger import fractional_totals
from riskproof.tables.shapes.long import ragged, repeat_notes
from riskproof.tables.shapes.scoring import MISSING_HINT, matches_condition, tally_notes
from riskproof.tables.shapes.selection import Found, chosen, complete
from riskproof.tables.table import Heading
from riskproof.tables.units import ONE
from riskproof.text import counted, quoted, quoted_list

_ROLES = ("low", "high", "gap", "bad", "part")
_POWERS = (2, 3, 4)


@dataclass(frozen=True)
class _Totals:
    """What the first queries found."""

    examples: int
    every: list[str]
    sums: dict[str, dict[str, int]]
    """For each chosen candidate, the sum of each role."""
    repeats: int
    gaps: Callable[[str, Sequence[int]], dict[str, list[float]]]
    """Each candidate's sums of some powers of the named candidate's loss less its own."""


def collected(data: Any) -> Any:
    """A leaderboard, which is counts already."""
    return nw.from_native(data).collect().to_arrow()


def count_lazy(data: Any, reading: Reading) -> tuple[Found, Kind]:
    frame: Frame = nw.from_native(data)
    schema = frame.collect_schema()
    heading = Heading(SOURCE, schema.names())
    numeric = [kind.is_numeric() or kind == nw.Boolean for kind in schema.dtypes()]
    layout = lay_out(heading, reading, lambda column: "0" if numeric[column] else "a word")
    for name, value in reading.where:
        text = as_text(heading.names[column_names.require(heading, name)])
        spellings = [each for each in distinct(frame, [text]) if matches_condition(each, value)]
        frame = frame.filter(text.is_in(spellings or [value]))
    query = _wide if layout.shape == "wide" else _long
    totals = query(frame, heading.names, layout, reading)
    limits.examples(totals.examples)

    tally = Counter[str]()
    for name, sums in totals.sums.items():
        _refuse_cells(name, sums, layout, reading)
        tally["empty" if layout.label is not None else "gaps"] += sums["gap"]
        tally["gaps"] += totals.examples - sums["rows"]
    has_gaps = [
        sums["rows"] < totals.examples or (layout.label is None and sums["gap"] > 0)
        for sums in totals.sums.values()
    ]
    kept = list(complete(list(totals.sums), has_gaps, reading))
    notes = [*layout.notes, *repeat_notes(totals.repeats), *tally_notes(tally, reading)]
    return Found.of(_counts(totals, kept), totals.every, notes), layout.cells


def _counts(totals: _Totals, kept: list[str]) -> Counts:
    lows, highs = (
        [
            totals.sums[name][role] + (totals.examples - totals.sums[name]["rows"]) * ONE
            for name in kept
        ]
        for role in ("low", "high")
    )

    def moments(name: str, powers: Sequence[int] = _POWERS) -> list[list[float]]:
        sums = totals.gaps(name, powers)
        return [sums[other] for other in kept]

    if totals.repeats or any(sums["part"] for sums in totals.sums.values()):
        errors, at_least = fractional_totals(kept, lows, highs)
        return Counts(totals.examples, errors, at_least, fractional=True, moments=moments)
    return Counts(
        totals.examples,
        {name: high // ONE for name, high in zip(kept, highs, strict=True)},
        disagreements=lambda name: [round(squares) for [squares] in moments(name, [2])],
    )


def _refuse_cells(name: str, sums: dict[str, int], layout: Layout, reading: Reading) -> None:
    if sums["bad"] and layout.label is not None:
        raise InputError(f"{SOURCE} has a missing label in {counted(sums['bad'], 'row')}")
    if sums["bad"]:
        raise InputError(
            f"{SOURCE}: {quoted(name)} is not from 0 to 1, as {layout.cells} must be, "
            f"in {counted(sums['bad'], 'row')}"
        )
    if sums["gap"] and layout.label is None and not reading.missing:
        raise InputError(
            f"{SOURCE}: {quoted(name)} has a missing value in {counted(sums['gap'], 'row')}; "
            f"{MISSING_HINT}"
        )


def _wide(frame: Frame, names: Sequence[str], layout: Layout, reading: Reading) -> _Totals:
    every = [names[position] for position in layout.values]
    kept = [every[position] for position in chosen(every, reading)]
    rows, losses = _row_losses(frame, names, layout, kept, [])
    ids = [f"id{n}" for n in range(len(layout.ids))]
    examples = rows
    for key in [ids] if reading.id else [[each] for each in ids]:
        if (examples := _size(losses.select(key).unique())) < rows and not reading.id:
            name = quoted(names[layout.ids[ids.index(key[0])]])
            raise InputError(
                f"{SOURCE} has {rows:,} rows, but only {examples:,} different {name}; "
                f"give id={name} to average the repeats of each example"
            )
    if examples < rows:
        losses = _averaged(losses, ids, len(kept))
    sums = _one_row(losses, [e for k in range(len(kept)) for e in _sums(k)])

    def gaps(name: str, powers: Sequence[int]) -> dict[str, list[float]]:
        own = nw.col(f"high{kept.index(name)}")
        differences = losses.select(
            **{f"d{k}": (own - nw.col(f"high{k}")) / ONE for k in range(len(kept))}
        )
        found = _one_row(
            differences,
            [
                (nw.col(f"d{k}") ** p).sum().alias(f"d{k}_{p}")
                for k in range(len(kept))
                for p in powers
            ],
        )
        return {n: [float(found[f"d{k}_{p}"]) for p in powers] for k, n in enumerate(kept)}

    by_name = {
        name: {"rows": examples} | {role: int(sums[f"{role}{k}"]) for role in _ROLES}
        for k, name in enumerate(kept)
    }
    return _Totals(examples, every, by_name, (rows - examples) * len(kept), gaps)


def _long(frame: Frame, names: Sequence[str], layout: Layout, reading: Reading) -> _Totals:
    value = names[layout.values[0]]
    _check_guards(frame, names, layout)
    _, losses = _row_losses(frame, names, layout, [value], layout.candidate)
    ids = [f"id{n}" for n in range(len(layout.ids))]
    sizes = dict(losses.group_by("candidate").agg(nw.len()).collect().rows())
    if "" in sizes:
        raise InputError(f"{SOURCE} names no candidate in {counted(sizes[''], 'row')}")
    every = sorted(sizes)  # a lazy frame's rows have no order
    kept = [every[position] for position in chosen(every, reading)]
    if len(kept) < len(every):
        losses = losses.filter(nw.col("candidate").is_in(kept))
    losses = _averaged(losses, ["candidate", *ids], 1)
    grouped = losses.with_columns(part0=_is_part(0)).group_by("candidate")
    found = grouped.agg(nw.len().alias("rows"), *(nw.col(f"{r}0").sum().alias(r) for r in _ROLES))
    rows = {row.pop("candidate"): row for row in found.collect().rows(named=True)}
    sums = {name: {role: int(total) for role, total in rows[name].items()} for name in kept}
    examples = _size(losses.select(ids).unique())
    covered = {name: sums[name]["rows"] for name in kept}
    if min(covered.values()) < examples and not reading.missing:
        raise ragged(covered, examples)

    def gaps(name: str, powers: Sequence[int]) -> dict[str, list[float]]:
        # A missing result is a loss of 1. So first take every rival to have lost on every example,
        # and then correct that where it has a result.
        own = losses.filter(nw.col("candidate") == name).select(*ids, own="high0")
        unopposed = (nw.col("own").fill_null(ONE) - ONE) / ONE
        opposed = (nw.col("own").fill_null(ONE) - nw.col("high0")) / ONE
        base = _one_row(own, [(unopposed**p).sum().alias(f"d{p}") for p in powers])
        terms = {f"d{p}": opposed**p - unopposed**p for p in powers}
        joined = losses.join(own, on=ids, how="left").select("candidate", **terms)
        corrections = joined.group_by("candidate").agg(nw.col(*terms).sum()).collect()
        return {
            row["candidate"]: [float(base[term] + row[term]) for term in terms]
            for row in corrections.rows(named=True)
        }

    return _Totals(examples, every, sums, sum(sizes[n] - covered[n] for n in kept), gaps)


def _row_losses(
    frame: Frame,
    names: Sequence[str],
    layout: Layout,
    columns: Sequence[str],
    candidate: Sequence[int],
) -> tuple[int, Frame]:
    """The number of rows, and the losses beside `id0`, `id1`, ... and any `candidate`."""
    keep = {f"id{n}": nw.col(names[position]) for n, position in enumerate(layout.ids)}
    nulls = [flag(column.is_null()).sum().alias(key) for key, column in keep.items()]
    found = _one_row(frame, [nw.len().alias("rows"), *nulls])
    if not found["rows"]:
        raise InputError(f"{SOURCE} has no examples")
    for key, position in zip(keep, layout.ids, strict=True):
        if found[key]:
            missing = counted(int(found[key]), "row")
            raise InputError(f"{SOURCE} has no {quoted(names[position])} in {missing}")
    if layout.shape == "long":
        parts = [as_text(names[position]) for position in candidate]
        keep["candidate"] = nw.concat_str(parts, separator="/") if parts else nw.lit(columns[0])
    label = None if layout.label is None else names[layout.label]
    return int(found["rows"]), with_losses(frame, columns, label, layout.cells, keep)


def _check_guards(frame: Frame, names: Sequence[str], layout: Layout) -> None:
    ids = [names[position] for position in layout.ids]
    for name in (names[position] for position in layout.guards):
        if name not in ids and _size(frame.select(*ids, name).unique()) > _size(
            frame.select(ids).unique()
        ):
            raise InputError(
                f"{SOURCE}: rows with the same {quoted_list(ids)} differ in {quoted(name)}; "
                "add that column to id, or choose one of its values with where"
            )


def _averaged(losses: Frame, keys: Sequence[str], columns: int) -> Frame:
    """One row for each key, with the mean loss rounded down and up."""
    sums = [nw.col(f"{role}{k}").sum() for k in range(columns) for role in _ROLES[:4]]
    times = nw.col("times")
    means = {f"low{k}": nw.col(f"low{k}") // times for k in range(columns)}
    means |= {f"high{k}": (nw.col(f"high{k}") + times - 1) // times for k in range(columns)}
    grouped = losses.group_by(keys).agg(nw.len().alias("times"), *sums)
    return grouped.with_columns(**{name: mean.cast(nw.Int64) for name, mean in means.items()})


def _is_part(k: int) -> nw.Expr:
    return flag((nw.col(f"high{k}") > 0) & (nw.col(f"low{k}") < ONE))


def _sums(k: int) -> list[nw.Expr]:
    return [
        *(nw.col(f"{role}{k}").sum() for role in _ROLES[:4]),
        _is_part(k).sum().alias(f"part{k}"),
    ]


def _size(frame: Frame) -> int:
    return int(_one_row(frame, [nw.len().alias("rows")])["rows"])


def _one_row(frame: Frame, aggregates: Sequence[nw.Expr]) -> dict[str, Any]:
    return frame.select(aggregates).collect().rows(named=True)[0]
