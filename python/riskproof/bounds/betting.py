"""Upper limits on a difference of fractional losses, from its power sums.

The wealth is bounded as the kernel bounds it (`wealthTest` in `Formal/Certificate/Tests.lean`).
"""

import numpy as np

from riskproof.bounds.tails import Floats

COMPOUNDINGS = 1024
GRAIN = 2.0**-24


def upper_limits(sums: Floats, examples: int, level: float) -> Floats:
    """The least u in [0, 1] at which the wealth reaches exp(level), or 1 if none is found.

    `sums` has a row for each rival: upper bounds on the sums of D, D², D³ and D⁴.
    """
    count = max(2 * (examples.bit_length() - 1) // 3 - 2, 0) + 1
    stakes = 0.9 * 0.6 ** np.arange(count)
    weights = [stakes, stakes**2 / 2, stakes**3 / 3, stakes**4 / (4 * (1 - stakes))]
    costs = sums @ np.array(weights) + level

    def rich(odds: Floats) -> np.ndarray:
        gain = -examples * np.log1p(-np.outer(odds, stakes)) - costs
        base = np.clip(1 + gain / COMPOUNDINGS - GRAIN, 0.5, 1.5)
        return np.asarray((base**COMPOUNDINGS).mean(axis=1) >= 1)

    low = np.zeros(len(sums))
    high = np.where(rich(low), 0.0, 1.0)
    for _ in range(48):
        middle = (low + high) / 2
        enough = rich(middle)
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    return high
