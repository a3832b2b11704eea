"""What summaries and samplings mean, for every kind of certificate."""

from fractions import Fraction

from statements.models import coordinates, fractions, independent, law, support
from statements.records import bins, decimal
from statements.registry import checks
from statements.values import REALS, Data, Each

SAMPLE = fractions("1/4 1 0 1/4 3/4")
HISTOGRAM = (0, 1, 3, 2, 2), (3, 4, 2, 7, 7)
"""Exactly true of `SAMPLE`, in quarters."""


def nudged(numbers, step):
    """Each way of moving one of the numbers up or down, with the direction."""
    for place, number in enumerate(numbers):
        for sign in (sign for sign in (-1, 1) if number + sign * step >= 0):
            yield place, sign, (*numbers[:place], number + sign * step, *numbers[place + 1 :])


@checks("describes_characterization")
def summaries_tell_samples_apart(theorem):
    """It holds whole, and each form is true of its sample until any one number is overstated."""

    def describes(x, form, fields):
        summary = Data(f"RiskProof.Summary.{form}", *fields)
        return theorem.library.call("Summary.Describes", REALS, x, summary)

    def whole(x, moments=(0,) * 5, counts=(0, 0, 0), scale=4, rows=HISTOGRAM):
        names = "least", "most", "squares", "cubes", "fourths", "i", "j", "k"
        given = dict(zip(names, (*map(decimal, moments), *counts), strict=True))
        theorem.holds(x=x, **given, scale=scale, bins=bins(*rows))

    squares, cubes, fourths = (sum((2 * y - 1) ** n for y in SAMPLE) for n in (2, 3, 4))
    exact = sum(SAMPLE), sum(SAMPLE), squares, len(SAMPLE) + cubes, fourths
    for place, sign, moments in [(0, -1, exact), *nudged(exact, Fraction(1, 1000))]:
        weaker, fields = sign == (1 if place else -1), list(map(decimal, moments))
        assert describes(SAMPLE, "moments", fields) == weaker
        assert describes(SAMPLE, "total", fields[:2]) == (weaker or place > 1)
        whole(SAMPLE, moments)

    samples = [1, 0, 1], fractions("1/2 1 1/2"), fractions("1/2 0 1 1/2"), fractions("3/4 3/4 1/2")
    truths = {
        ("binary", 2, 2): [0],
        ("binary", 1, 3): [0],
        ("binary", 0, 1): [],
        ("binary", 3, 3): [],
        ("ternary", 2, 0, 1): [0],
        ("ternary", 1, 0, 2): [],
        ("ternary", 1, 2, 0): [1],
        ("ternary", 1, 2, 1): [2],
    }
    for (form, *counts), true in truths.items():
        assert [i for i, x in enumerate(samples) if describes(x, form, counts)] == true
        whole(Each(samples), counts=(*counts, 0)[:3])

    for x, scale, rows, true in [
        (SAMPLE, 4, HISTOGRAM, True),
        (SAMPLE, 5, HISTOGRAM, False),
        (SAMPLE, 1, [(0, 1, 5, 2, 3)], True),
        (SAMPLE, 0, [(0, 0, 5, 0, 0)], False),
    ]:
        assert describes(x, "bins", (scale, bins(*rows))) == true
        whole(x, scale=scale, rows=rows)


@checks("binned_characterization")
def bins_tell_samples_apart(theorem):
    """It holds whole, and a histogram is true until a bin is narrowed, miscounted or too high."""
    lower, upper = HISTOGRAM
    truths = {upper: True} | {
        row: (place, sign) in ((0, -1), (3, -1), (4, 1)) for place, sign, row in nudged(upper, 1)
    }
    for row, true in truths.items():
        first, *rest = bins(row, lower)
        assert theorem.library.call("Binned", REALS, 4, [first, *rest], SAMPLE) == true
        theorem.holds(x=Each([SAMPLE, SAMPLE[1:], []]), scale=4, b=first, bins=rest)
    assert not theorem.library.call("Binned", REALS, 4, bins(upper), SAMPLE)


@checks("draws_characterization")
def draws_tell_samplings_apart(theorem):
    """It holds whole. Two independent draws count, and copies or another law's draws do not."""
    P, other = law("1/3 2/3"), law("1/2 1/2")
    Z, sampling = support(P), Data("RiskProof.Sampling.independent")
    for Pr, true in [
        (independent(P, P), True),
        (independent(P, other), False),
        (law("1/3 2/3", [(0, 0), (1, 1)]), False),
    ]:
        model = {"Omega": support(Pr), "Z": Z, "m": 2, "Pr": Pr, "S": coordinates, "P": P}
        assert theorem.library.call("Sampling.Draws", REALS, *model.values(), sampling) == true
        theorem.holds(**model)
