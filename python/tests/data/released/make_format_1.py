"""Write `format-1.jsonl.xz`: `python make_format_1.py COUNT PATH`.

`PYTHONPATH` must hold `python/tests`, and the `python` folder of a release that writes format 1.
Each line is the name of a function in `generated`, its seed and the certificate.
"""

import json
import lzma
import random
import sys
from pathlib import Path

import generated

import riskproof


def summarized(seed):
    from riskproof.claims import Settings, strongest
    from riskproof.counts import Counts

    cells, weights, fractional, settings = generated.summarized(seed)
    errors = generated.totals(cells, weights, fractional)

    def disagreements(name):
        return ((cells != cells[int(name)]) @ weights).tolist()

    def moments(name):
        differences = (cells[int(name)] - cells) / generated.BILLION
        return [[float(row**power @ weights) for power in (2, 3, 4)] for row in differences]

    comparisons = {"moments": moments} if fractional else {"disagreements": disagreements}
    fewest, draw = {}, random.Random(seed)
    if fractional and seed % 3 == 0:  # every fraction was rounded up
        rounded = generated.totals(cells - (cells % generated.BILLION > 0), weights, True)
        fewest = {name: total for name, total in rounded.items() if total < errors[name]}
    elif seed % 7 == 0:  # a leaderboard
        fewest = {name: max(n - draw.choice([1, 9, 999]), 0) for name, n in errors.items() if n}
        comparisons = {}
    counts = Counts(int(weights.sum()), errors, fewest, fractional, **comparisons)
    return riskproof.Result.of(strongest(counts, Settings.read(**settings), None))


def table(seed):
    data, options, settings = generated.table(seed)
    return riskproof.certify(data, **options, **settings)


def robust(seed):
    models, X, y, options = generated.robust(seed)
    return riskproof.certify_robust(models, X, y, threshold=0, **options)


def lines(count):
    for make, share in ((summarized, 0.8), (table, 0.15), (robust, 0.05)):
        for seed in range(int(count * share)):
            try:
                certificate = json.loads(make(seed).to_json())
            except riskproof.InputError:  # such as exact, on fractional losses
                continue
            assert certificate["format"] == 1
            yield json.dumps([make.__name__, seed, certificate], separators=(",", ":")) + "\n"


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(
        lzma.compress("".join(lines(int(sys.argv[1]))).encode(), preset=9)
    )
