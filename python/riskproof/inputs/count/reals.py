"""From a scan to the floats or grades of one value, by candidate and example, in this process."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from riskproof.common.shards import Local
from riskproof.inputs.arrays import from_numpy
from riskproof.inputs.count.partition import CANDIDATE, EXAMPLE, FIRST_HUMAN, GROUP, Partition
from riskproof.inputs.count.scan import Scan
from riskproof.inputs.count.strata import groups_of
from riskproof.losses.chunks import MAX_SLACK, Bounds, as_bounds, joined
from riskproof.losses.reals import Labelled, Reals


def in_memory(scan: Scan) -> Partition:
    """All the scored rows, in this process. Any that workers hold are brought here."""
    if isinstance(scan.partitions, Local):
        partition: Partition = scan.partitions.shard
        return partition
    return Partition.join(scan.partitions.summaries(lambda partition: partition))


def described(scan: Scan, partition: Partition) -> Reals:
    """What is known of the examples, with no results yet."""
    ids = None
    groups = None
    group_names = []
    if EXAMPLE in partition:
        ids = partition[EXAMPLE].texts
        if scan.draws:
            ids = ids.take(from_numpy(partition[EXAMPLE].of_row[partition.draws.first]))
    if GROUP in partition:
        groups = groups_of(partition, scan.draws)
        group_names = partition[GROUP].texts.to_pylist()
    positive = None if scan.schema.positive is None else partition.positive(scan.draws)
    return Reals({}, positive, ids, groups, group_names)


def reals_of(
    scan: Scan, place: int, candidates: Sequence[str], positions: Mapping[str, int]
) -> Reals:
    """The floats of the candidates that are kept, which have these positions among all."""
    partition = in_memory(scan)
    numbers = partition.floats(place)
    has_repeats = EXAMPLE in partition and partition.results is not None
    if CANDIDATE not in partition and (scan.draws or not has_repeats):
        values = {name: numbers[position] for name, position in positions.items()}
        return replace(described(scan, partition), values=values)
    examples = partition.draws if scan.draws else partition.examples
    results = {}
    if CANDIDATE in partition:
        owners = partition.owners(candidates)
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
    return replace(described(scan, partition), values=values, repeats=repeats)


def labelled_of(
    scan: Scan, place: int, candidates: Sequence[str], positions: Mapping[str, int]
) -> Labelled:
    """The judge's and the humans' losses of the candidates that are kept."""
    partition = in_memory(scan)
    kept = list(positions.values())

    def arranged(place: int, unknown: bool) -> Bounds:
        store = partition.arranged(place, candidates, scan.draws, unknown)
        low, high = as_bounds(joined([chunk.values() for chunk in store], axis=1))
        return low[kept], high[kept]

    judge = arranged(place, unknown=scan.reading.missing == "unknown")
    low, high = arranged(FIRST_HUMAN - place, unknown=True)
    examples = described(scan, partition)
    return Labelled(judge, (low, high), high - low <= MAX_SLACK, examples.ids, examples.groups)
