"""Tables of several measures, for the tests of `gate`."""

import numpy as np

from riskproof.api.judging import judge
from riskproof.api.loading import Request
from riskproof.common.settings import Settings
from riskproof.kinds.requirements import GateResult

REQUIRE = ["correct >= baseline - 0.05", "refused <= 5%", "p90(latency) <= 4"]


def long_table(candidates, **shared):
    """`candidates` maps names to their columns. `shared` are the columns of the examples."""
    first = next(iter(candidates.values()))
    size = len(next(iter(first.values())))
    table = {"model": np.repeat(list(candidates), size)}
    for name, column in {"id": np.arange(size), **shared}.items():
        table[name] = np.tile(column, len(candidates))
    for name in first:
        table[name] = np.concatenate([own[name] for own in candidates.values()])
    return table


def release(size=600, **shared):
    """Beside `prod`, `good` meets `REQUIRE` with room, `bad` refuses too often, and `close` refuses
    just as often as is allowed."""
    random = np.random.default_rng(0)
    difficulty = random.random(size)

    def columns(accuracy, every):
        return {
            "correct": (difficulty < accuracy).astype(float),
            "refused": (np.arange(size) % every == 0).astype(float),
            "latency": random.gamma(3, 0.5, size).round(3),
        }

    rates = {"prod": (0.8, 99), "good": (0.85, 199), "bad": (0.85, 7), "close": (0.85, 23)}
    return long_table({name: columns(*own) for name, own in rates.items()}, **shared)


def ones(count, size):
    return (np.arange(size) < count).astype(float)


def by_holm(table, require, delta="0.05", objective=None):
    settings = Settings.read("auto", delta, "0", None)
    certificate, _ = judge(Request(table, {}), settings, require, None, None, "holm", objective)
    return GateResult.of(certificate)


def verdicts(result):
    return {candidate.name: candidate.verdict for candidate in result.candidates}
