"""What a sampling reads of a certificate, and of each of its candidates."""

from decimal import Decimal
from typing import Literal, Protocol, TypeAlias

import msgspec

from riskproof.bounds.summaries import Histogram
from riskproof.common.validation import LossSum
from riskproof.inputs.reading import Reading

SamplingName: TypeAlias = Literal[
    "independent",
    "anytime",
    "groups",
    "group-blocks",
    "class-blocks",
    "judged-blocks",
    "cluster-means",
    "cluster-means+anytime",
    "capped-clusters",
    "capped-clusters+anytime",
    "clusters",
    "thinned",
]
"""The values of a certificate's key `sampling`."""

Histograms: TypeAlias = Histogram | tuple[Histogram, ...]
"""Of one statistic. If the certificate has strata, there is one for each."""


def each_stratum(histograms: Histograms) -> tuple[Histogram, ...]:
    """The histograms of a statistic as a tuple, even if there is only one."""
    return histograms if isinstance(histograms, tuple) else (histograms,)


class StratumSize(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The name and size of a group, of a part that was dealt, or of a band of clusters."""

    name: str
    """The group's name, or the size of the largest of those clusters."""
    examples: int


class Sample(Protocol):
    """The keys of a certificate that describe its sample and its plan. `Envelope` defines them."""

    @property
    def sampling(self) -> SamplingName | None: ...
    @property
    def method(self) -> str: ...
    @property
    def examples(self) -> int: ...
    @property
    def tried(self) -> int: ...
    @property
    def delta(self) -> Decimal: ...
    @property
    def layers(self) -> tuple[StratumSize, ...]: ...
    @property
    def strata(self) -> tuple[StratumSize, ...]: ...
    @property
    def blocks(self) -> int | None: ...
    @property
    def clusters(self) -> int | None: ...
    @property
    def cluster_size(self) -> int | None: ...
    @property
    def pool(self) -> int | None: ...
    @property
    def reading(self) -> Reading | None: ...


class Counts(Protocol):
    """What a certificate of any kind records of one candidate. `Counted` defines it."""

    @property
    def name(self) -> str: ...
    @property
    def errors(self) -> LossSum: ...
    @property
    def fewest_errors(self) -> LossSum: ...
    @property
    def histogram(self) -> Histograms | None: ...
    @property
    def examples(self) -> int | None: ...
