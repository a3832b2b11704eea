"""Whether the runs are a random sample: of a whole data set, or of a part drawn at random."""

import math
from collections.abc import Iterable, Sequence

from riskproof.inputs.harnesses.runs import Harness, Run, grouped, predates_schemas
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import counted


def parts(candidates: Iterable[Sequence[Run]], harness: Harness, reading: Reading) -> list[str]:
    """Notes on runs of only a part of their data set, which are refused without `--shuffled`."""
    for own in candidates:
        for runs in grouped(own, lambda run: run.task):
            size = max(run.drawn_from for run in runs)
            found = len(set[str]().union(*(run.ids for run in runs))) if size else 0
            if found >= size or predates_schemas(reading):
                continue
            if reading.shuffled:
                return ["The runs have a part of their data set, which --shuffled says is random."]
            whole = "a larger set" if size == math.inf else f"{size:,}"
            raise Refusal(
                Check.NOT_SHUFFLED,
                f"{runs[0].source} has {counted(found, harness.example)} of {whole}, and does not "
                "say that they were drawn at random. The first items of a data set are often the "
                "easiest, or all of one kind; run all of it, unless its order is random",
                proposals=[{"shuffled": True}],
            )
    return []
