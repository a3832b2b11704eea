"""Samplings: what the independent units are, and so which test applies.

There is one class for each, and no file outside this package tells them apart by name.
`Formal/Certificate/Design.lean` is their counterpart.
"""

from riskproof.errors import InputError
from riskproof.inputs.ratios import RATIOS
from riskproof.samplings.anytime import AnyTime
from riskproof.samplings.blocks import ClassBlocks, GroupBlocks, JudgedBlocks
from riskproof.samplings.cluster_means import ClusterMeans, ClusterMeansAtAnyTime
from riskproof.samplings.groups import Groups
from riskproof.samplings.independent import Independent
from riskproof.samplings.rates import for_ratio
from riskproof.samplings.sample import Sample
from riskproof.samplings.sampling import Sampling
from riskproof.samplings.sized_clusters import (
    CappedClusters,
    CappedClustersAtAnyTime,
    ClustersGivenSizes,
)
from riskproof.samplings.thinned import Thinned

__all__ = ["SAMPLINGS", "Independent", "Sampling", "chosen", "sampling_of"]

SAMPLINGS: dict[str, type[Sampling]] = {
    each.name: each
    for each in (
        Independent,
        AnyTime,
        Groups,
        GroupBlocks,
        ClassBlocks,
        JudgedBlocks,
        ClusterMeans,
        ClusterMeansAtAnyTime,
        CappedClusters,
        CappedClustersAtAnyTime,
        ClustersGivenSizes,
        Thinned,
    )
}

_AT_ANY_TIME: dict[str, type[Sampling]] = {
    Independent.name: AnyTime,
    ClusterMeans.name: ClusterMeansAtAnyTime,
    CappedClusters.name: CappedClustersAtAnyTime,
}
"""What a sampling becomes if its result must hold however often it is looked at."""


def sampling_of(sample: Sample) -> Sampling:
    """The sampling of a certificate. One that names none has independent examples."""
    sampling = SAMPLINGS[sample.sampling or Independent.name](sample)
    if sample.reading is None or sample.reading.metric not in RATIOS:
        return sampling
    return for_ratio(sampling, RATIOS[sample.reading.metric])


def chosen(counted_as: str, method: str, anytime: bool, has_rows: bool) -> type[Sampling]:
    """The sampling for losses that were counted in this way, if a theorem covers the settings."""
    if anytime and not (has_rows and counted_as in _AT_ANY_TIME):
        raise InputError("no theorem covers --anytime with --by or a table of totals")
    sampling = _AT_ANY_TIME[counted_as] if anytime else SAMPLINGS[counted_as]
    if not sampling.is_plain and method not in ("auto", "exact"):
        raise InputError(
            f"no theorem covers the method {method} with --by, --cluster, --human, AUC or "
            "--anytime; use auto or exact"
        )
    return sampling
