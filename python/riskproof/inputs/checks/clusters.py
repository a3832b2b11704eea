"""Checks that the clusters are as the options declare: under their cap, and complete when seen."""

from functools import partial

import numpy as np

from riskproof.common.shards import Local
from riskproof.inputs.count.partition import GROUP, Partition
from riskproof.inputs.count.scan import Scan
from riskproof.inputs.count.strata import groups_of
from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import counted, quoted


def refuse_oversized_clusters(scan: Scan) -> None:
    """Refuse a cluster that has more examples than the cap.

    It names no size, and proposes none: a cap that is taken from the sample proves nothing.
    """
    cap = scan.reading.cluster_size
    if cap is None:
        return
    found = scan.whole_clusters.summaries(partial(_first_oversized, scan.draws, cap))
    rows = [row for row in found if row is not None]
    if rows:
        raise Refusal(
            Check.OVERSIZED_CLUSTER,
            f"{scan.places(min(rows))} is in a cluster of {quoted(scan.schema.grouping)} that has "
            f"more than {counted(cap, 'example')}, so --cluster-size is no cap; it must hold for "
            "every cluster that could have been drawn, and cannot be taken from the sample",
            proposals=[{"cluster_size": None}],
        )


def _first_oversized(draws: bool, cap: int, partition: Partition) -> int | None:
    """The first row of any cluster that has more examples than the cap."""
    oversized = np.bincount(groups_of(partition, draws)) > cap
    rows = partition.rows[oversized[partition[GROUP].of_row]]
    return int(rows.min()) if len(rows) else None


def refuse_unfinished_clusters(scan: Scan) -> None:
    """Refuse clusters that may have been incomplete at some look.

    At any time, a cluster must have all its examples before the next one starts.

    The examples are in the order of their first rows. A distributed frame has no order to check.
    """
    if not scan.anytime or scan.reading.cluster is None:
        return
    needs = "--anytime needs each cluster to be complete when it is first seen"
    if any(schema.stopped_early for schema in scan.schemas):
        message = f"the log says that its run was stopped early, perhaps within a cluster; {needs}"
        raise Refusal(Check.UNFINISHED_CLUSTER, message)
    if not isinstance(scan.partitions, Local):
        return
    partition = scan.partitions.shard
    # Clusters are numbered as they appear, so the number falls only where one is taken up again.
    resumed = np.flatnonzero(np.diff(groups_of(partition, scan.draws)) < 0)
    if len(resumed):
        examples = partition.draws if scan.draws else partition.examples
        row = int(partition.rows[examples.first[resumed[0] + 1]])
        raise Refusal(
            Check.UNFINISHED_CLUSTER,
            f"{scan.places(row)} adds an example to a cluster of {quoted(scan.schema.grouping)} "
            f"after another has begun; {needs}",
        )
