"""Whether to collect more examples. Its numbers are estimates, which no theorem backs."""

import math
from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, Context

from riskproof.results.reports.content import Entry

MOST_TIMES = 1000
"""An estimate of more than this many times the present examples says only that it is close."""


def roughly(examples: float) -> str:
    """A number of examples in words, rounded up to two digits."""
    rounded = Context(prec=2, rounding=ROUND_CEILING).create_decimal(math.ceil(examples))
    return f"about {int(rounded):,}"


def examples_to_clear(examples: int, observed: float, margin: float) -> float:
    """The examples at which a margin that shrinks as 1/√m equals an observed difference."""
    return examples * (margin / observed) ** 2 if observed > 0 else math.inf


def outlook(
    matter: str, examples: int, needs: Sequence[float], *, estimated: bool = True
) -> Iterator[Entry]:
    """The remarks on whether to go on, for a result that holds at any time.

    `needs` has the examples that each open comparison may take in all, and `matter` says what they
    leave open. Unless `estimated`, no number is given.
    """
    if not needs:
        yield Entry("Decided", "yes: you can stop here")
        return
    yield Entry("Decided", f"not yet: {matter}, and it is safe to add examples and look again")
    if not estimated:
        return
    most = MOST_TIMES * examples
    near = sorted(max(need, examples + 1) for need in needs if need <= most)
    if len(near) == len(needs):
        text = f"{roughly(near[-1])} examples in all might decide it"
    elif near:
        half = (len(near) + 1) // 2
        text = (
            f"{roughly(near[half - 1])} examples in all might decide {half:,} of the "
            f"{len(needs):,} open comparisons, but not the closest"
        )
    else:
        text = "too close to say how many examples would decide it; they may be tied"
    yield Entry("Estimate", f"{text} (no guarantee)")
