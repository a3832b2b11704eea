"""The misses and hits of a ratio metric, from predictions that are right or wrong on one class."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from riskproof.common.validation import BILLION
from riskproof.inputs.count.partition import Partition
from riskproof.inputs.ratios import RATIOS
from riskproof.losses.chunks import Chunk, ChunkStore, as_bounds


def misses_and_hits(
    mistakes: Callable[[Partition], ChunkStore], metric: str, draws: bool, partition: Partition
) -> ChunkStore:
    """A row of misses for each candidate, and below those a row of hits for each."""
    return ChunkStore(_chunks(mistakes(partition), partition.positive(draws), metric))


def _chunks(mistakes: ChunkStore, positive: NDArray[np.bool_], metric: str) -> Iterator[Chunk]:
    """The misses and then the hits of each chunk of mistakes."""
    ratio = RATIOS[metric]
    start = 0
    for chunk in mistakes:
        own = positive[start : start + chunk.examples]
        start += chunk.examples
        may_miss = np.where(own, ratio.miss_on.positive, ratio.miss_on.negative)
        may_hit = np.where(own, ratio.hit_on.positive, ratio.hit_on.negative)
        if chunk.binary:
            misses = chunk.cells & np.packbits(may_miss, bitorder="little")
            hits = ~chunk.cells & np.packbits(may_hit, bitorder="little")
            yield Chunk.of_bits(chunk.examples, np.concatenate([misses, hits]))
        else:
            low, high = as_bounds(chunk.values())
            least = np.concatenate([low * may_miss, (BILLION - high) * may_hit])
            most = np.concatenate([high * may_miss, (BILLION - low) * may_hit])
            yield Chunk.of((least, most))
