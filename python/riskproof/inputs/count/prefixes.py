"""At any time, each candidate may have results for only the first few examples.

The examples are in the order of the rows. In a long table every candidate must list them in the
same order, so that no row added to any of them can change which are the first.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.inputs.count.findings import Findings
from riskproof.inputs.count.partition import CANDIDATE, EXAMPLE, Partition
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.schema import Schema
from riskproof.inputs.table import SEPARATOR, Places
from riskproof.losses import Losses
from riskproof.losses.chunks import Values, taken
from riskproof.losses.prefixes import of_prefixes
from riskproof.messages.text import quoted


def as_prefixes(
    padded: Losses,
    partition: Partition,
    schema: Schema,
    findings: Findings,
    draws: bool,
    places: Places,
) -> Losses:
    """Each candidate's losses up to its last result. `padded` has a 1 for each that it lacks."""
    if schema.layout == "wide":
        sizes = dict(_column_sizes(padded.errors, schema, findings, places))
        if min(sizes.values()) == padded.examples:
            return padded
    if not draws and EXAMPLE in partition and partition.results is not None:
        raise Refusal(
            Check.NOT_A_PREFIX,
            "some results are missing and some examples are repeated, so a later row could change "
            "an example's average; average the repeats first",
        )
    values = partition.values(0)
    if schema.layout == "wide":
        rows = {n: taken(_row(values, p), slice(sizes[n])) for n, p in padded.positions.items()}
    else:
        own = _rows_in_order(
            list(padded.errors), partition, findings, draws, places, schema.label is None
        )
        rows = {name: taken(values, each) for name, each in own.items()}
    found = of_prefixes(rows)
    note = f"Read the first {found.examples:,} examples, as the rest have no results yet."
    if found.sizes:
        note = (
            f"The candidates have results for the first {min(found.sizes.values()):,} to "
            f"{found.examples:,} examples, and two are compared on those that they share."
        )
    return replace(found, left_out=padded.left_out, notes=(note,))


def _row(values: Values, position: int) -> Values:
    """One candidate's row of cells."""
    rows = slice(position, position + 1)
    return (values[0][rows], values[1][rows]) if isinstance(values, tuple) else values[rows]


def _column_sizes(
    names: Iterable[str], schema: Schema, findings: Findings, places: Places
) -> Iterator[tuple[str, int]]:
    """How many examples each column of a wide table has results for.

    An empty prediction before the last one is an error, as it is without looking again.
    """
    rows = np.concatenate(findings.row_numbers)
    empty = dict[str, list[NDArray[np.int64]]]()
    for column, some in findings.empty_rows:
        empty.setdefault(column, []).append(some)
    for name in names:
        if name not in empty:
            yield name, len(rows)
            continue
        missing = np.isin(rows, np.concatenate(empty[name]))
        if missing.all():
            raise _no_results(name)
        size = len(rows) - int(missing[::-1].argmin())
        if schema.label is None and missing[:size].any():
            raise Refusal(
                Check.NOT_A_PREFIX,
                f"{places(int(rows[missing.argmax()]))}, column {quoted(name)} has no result, but "
                "a later row has one, and a candidate may lack only the last examples",
            )
        yield name, size


def _rows_in_order(
    names: list[str],
    partition: Partition,
    findings: Findings,
    draws: bool,
    places: Places,
    empty_is_pending: bool,
) -> dict[str, NDArray[Any]]:
    """Each candidate's rows with a result. They must name the examples as the longest run does."""
    owners = partition[CANDIDATE]
    examples = (partition.draws if draws else partition.examples).of_row
    runs = np.split(owners.of_row.argsort(kind="stable"), np.bincount(owners.of_row).cumsum()[:-1])
    every = dict(zip(owners.texts.to_pylist(), runs, strict=True))
    filled = np.ones_like(examples)
    if findings.empty_rows and empty_is_pending:
        filled = ~np.isin(partition.rows, np.concatenate([rows for _, rows in findings.empty_rows]))
    own = {name: every[name][: np.count_nonzero(filled[every[name]])] for name in names}
    longest = max(own, key=lambda name: len(own[name]))
    for name, rows in own.items():
        if not len(rows):
            raise _no_results(name)
        if not filled[rows].all():
            raise Refusal(
                Check.NOT_A_PREFIX,
                f"{places(int(partition.rows[rows[filled[rows].argmin()]]))} has no result, "
                f"but a later row of {quoted(name)} has one, "
                "and a candidate may lack only the last examples",
            )
        differs = examples[rows] != examples[own[longest][: len(rows)]]
        if differs.any():
            place = int(differs.argmax())
            row, other = (int(own[each][place]) for each in (name, longest))
            ids = [quoted(partition.examples.text(r).replace(SEPARATOR, "/")) for r in (row, other)]
            raise Refusal(
                Check.NOT_A_PREFIX,
                f"{places(int(partition.rows[row]))}: example {place + 1:,} of {quoted(name)} is "
                f"{ids[0]}, but that of {quoted(longest)} is {ids[1]}, so it is not clear which "
                "examples are the first; score any that were skipped and list every candidate's "
                "in the order in which they were drawn",
            )
    return own


def _no_results(name: str) -> Refusal:
    """The refusal of a candidate that has no result at all."""
    message = f"{quoted(name)} has no results yet; score it on the first examples"
    return Refusal(Check.NOT_A_PREFIX, message, proposals=[{"exclude": [name]}])
