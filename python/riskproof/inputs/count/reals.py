"""From a scan to the floats or grades of one value, by candidate and example, in this process."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from riskproof.inputs.arrays import from_numpy
from riskproof.inputs.count.layers import groups_of
from riskproof.inputs.count.part import CANDIDATE, EXAMPLE, FIRST_HUMAN, GROUP, Part
from riskproof.inputs.count.scan import Scan
from riskproof.losses.pieces import MAX_SLACK, Bounds, as_bounds, joined
from riskproof.losses.reals import Labelled, Reals
from riskproof.shards import Local


def in_memory(scan: Scan) -> Part:
    """All the scored rows. Those on a cluster are brought here."""
    if isinstance(scan.parts, Local):
        part: Part = scan.parts.shard
        return part
    return Part.join(scan.parts.summaries(lambda part: part))


def described(scan: Scan, part: Part) -> Reals:
    """What is known of the examples, with no results yet."""
    ids, groups, group_names = None, None, []
    if EXAMPLE in part:
        ids = part[EXAMPLE].texts
        if scan.draws:
            ids = ids.take(from_numpy(part[EXAMPLE].of_row[part.draws.first]))
    if GROUP in part:
        groups, group_names = groups_of(part, scan.draws), part[GROUP].texts.to_pylist()
    positive = None if scan.schema.positive is None else part.positive(scan.draws)
    return Reals({}, positive, ids, groups, group_names)


def reals_of(
    scan: Scan, place: int, candidates: Sequence[str], positions: Mapping[str, int]
) -> Reals:
    """The floats of the candidates that are kept, which have these positions among all."""
    part = in_memory(scan)
    numbers, has_repeats = part.floats(place), EXAMPLE in part and part.results is not None
    if CANDIDATE not in part and (scan.draws or not has_repeats):
        values = {name: numbers[position] for name, position in positions.items()}
        return replace(described(scan, part), values=values)
    examples = part.draws if scan.draws else part.examples
    results = {}
    if CANDIDATE in part:
        owners = part.owners(candidates)
        order = owners.argsort(kind="stable")
        starts = owners.searchsorted(np.arange(len(candidates) + 1, dtype=np.int32), sorter=order)
        for name, position in positions.items():
            rows = order[starts[position] : starts[position + 1]]
            results[name] = numbers[0, rows], examples.of_row[rows]
    else:
        results = {name: (numbers[place], examples.of_row) for name, place in positions.items()}
    values = {}
    for name, (cells, of_cell) in results.items():
        with np.errstate(invalid="ignore"):  # an example with no row gets 0 / 0
            times = np.bincount(of_cell, minlength=len(examples))
            values[name] = np.bincount(of_cell, cells, len(examples)) / times
    repeats = results if has_repeats and not scan.draws else {}
    return replace(described(scan, part), values=values, repeats=repeats)


def labelled_of(
    scan: Scan, place: int, candidates: Sequence[str], positions: Mapping[str, int]
) -> Labelled:
    """The judge's and the humans' losses of the candidates that are kept."""
    part, kept = in_memory(scan), list(positions.values())

    def arranged(place: int, unknown: bool) -> Bounds:
        ledger = part.arranged(place, candidates, scan.draws, unknown)
        low, high = as_bounds(joined([piece.values() for piece in ledger], axis=1))
        return low[kept], high[kept]

    judge = arranged(place, unknown=scan.reading.missing == "unknown")
    low, high = arranged(FIRST_HUMAN - place, unknown=True)
    examples = described(scan, part)
    return Labelled(judge, (low, high), high - low <= MAX_SLACK, examples.ids, examples.groups)
