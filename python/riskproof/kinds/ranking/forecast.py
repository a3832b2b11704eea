"""An estimate, which no theorem backs, of the examples that would settle a ranking."""

import math
from collections.abc import Sequence
from itertools import pairwise

from riskproof.common.validation import BILLION
from riskproof.kinds.ranking.record import Candidate, Certificate
from riskproof.samplings import sampling_of
from riskproof.samplings.sample import Histograms, each_stratum

STAKE_SHARE = 0.05
"""About the part of δ that the deciding stake has."""


def examples_to_order(certificate: Certificate, ranked: Sequence[Candidate]) -> list[float]:
    """About how many examples would order each two neighbours, by the normal approximation."""
    sampling = sampling_of(certificate)
    needs = []
    stake_delta = float(certificate.delta) * STAKE_SHARE
    log_inv_alpha = math.log(2 * certificate.tried) - math.log(stake_delta)
    for first, second in pairwise(ranked):
        if first.worst_rank < second.best_rank or any(w.rival == second.name for w in first.wins):
            continue
        p, q = (float(sampling.observed(c)) for c in (first, second))
        # An open pair's differences are not recorded, so those of the nearest win stand in.
        unpaired = sampling.variance(first) + sampling.variance(second)
        if not certificate.paired:
            unpaired *= 2
        paired = [_variance(win.differences) for win in first.wins if not sampling.counts_cells]
        variance = min([unpaired, *paired])
        units = 2 * log_inv_alpha * (variance / (q - p) + 1) / (q - p) if p < q else math.inf
        needs.append(units * sampling.examples_per_unit)
    if not needs and any(c.best_rank < c.worst_rank for c in ranked):
        return [certificate.examples]  # every neighbour is in order, so the rest soon will be
    return needs


def _variance(differences: Histograms) -> float:
    """The variance of some differences, less any spread within a bin."""
    bins = [(n, total / BILLION) for h in each_stratum(differences) for *_, n, total in h.bins if n]
    if not bins:  # every value is unknown
        return 1.0
    examples = sum(n for n, _ in bins)
    mean = sum(total for _, total in bins) / examples
    return sum(total**2 / n for n, total in bins) / examples - mean**2
