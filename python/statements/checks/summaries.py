"""What summaries and samplings mean, for every kind of certificate."""

from fractions import Fraction

from statements.models import coordinates, fixed, fractions, independent, law, support
from statements.records import bins, decimal, read, record
from statements.registry import checks
from statements.values import REALS, Data, Each, vector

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


@checks("layered_characterization")
def layers_tell_samples_apart(theorem):
    """It holds whole, and a digest is true until a layer's cap, weight or summary is not."""
    units = [(1, 0), (3, 1), (2, 0), (1, 1)]
    light = "⟨1, 2, .binary 1 1⟩"
    for heavy, true in {
        "⟨3, 5, .binary 3 3⟩": True,
        "⟨9, 5, .ternary 3 0 2⟩": True,
        "⟨2, 5, .binary 3 3⟩": False,
        "⟨3, 2, .binary 1 1⟩": False,
        "⟨3, 6, .binary 3 3⟩": False,
        "⟨3, 5, .binary 1 2⟩": False,
    }.items():
        first, *rest = digest = read("[Layer]", f"[{heavy}, {light}]")
        assert theorem.library.call("Layered", REALS, digest, units) == true
        theorem.holds(units=Each([units, units[1:], []]), layer=first, digest=rest)
    assert not theorem.library.call("Layered", REALS, read("[Layer]", f"[{light}]"), units)


@checks("digest_characterization")
def digests_follow_the_sampling(theorem):
    """It holds whole. A digest is of all weighted units, or at any time of the first few."""
    digests = [f"[⟨2, {n}, .binary {k} {k}⟩]" for n, k in ((4, 3), (3, 2), (2, 1), (2, 2))]
    digests = [read("[Layer]", text) for text in digests]
    s, f = vector(1, 0, 1), vector(0, 1)
    for sampling, weight, true in (
        (".independent", fixed(1, 1, 1), [1]),
        (".weighted [] 2", fixed(1, 1, 2), [0]),
        (".anytime [] 0 0", fixed(1, 1, 2), [1, 2]),
        (".sized 2", lambda _: vector(2, 1), []),
        (".sized 2", fixed(1, 1, 2), [0]),
        (".sizedAnytime [] 2", lambda _: vector(1, 2), [1, 3]),
    ):
        d = record("Design", sampling=sampling, delta="0.05")
        describes = theorem.library.call("Design.Describes", REALS, None, 3, d, weight, s)
        assert [i for i, digest in enumerate(digests) if describes(digest)(f)] == true
        model = {"Z": None, "m": 3, "weight": weight, "d": d, "s": s, "f": f}
        theorem.holds(**model, digest=Each(digests), stakes=[], k=2, share=decimal(0))


@checks("draws_characterization")
def draws_tell_samplings_apart(theorem):
    """It holds whole. Copies never count, and unlike laws only if their weighted mean is `P`."""
    P, low, high = law("1/3 2/3"), law("2/3 1/3"), law("1/6 5/6")
    texts = (
        ".independent",
        ".weighted [] 1",
        ".weighted [] 2",
        *(f".anytime [] {n} 0" for n in range(3)),
    )
    samplings = [read("Sampling", text) for text in texts]
    for Pr, weights, true in [
        (independent(P, P), (1, 1), [0, 1, 2, 3, 5]),
        (independent(P, P), (1, 2), [2, 3, 5]),
        (independent(low, high), (1, 2), [2]),
        (independent(low, high), (2, 1), []),
        (law("1/3 2/3", [(0, 0), (1, 1)]), (1, 1), []),
    ]:
        model = {"Omega": support(Pr), "Z": support(P), "m": 2, "Pr": Pr, "S": coordinates}
        model |= {"weight": fixed(*weights), "P": P}
        draws = theorem.library.call("Sampling.Draws", REALS, *model.values())
        assert [i for i, sampling in enumerate(samplings) if draws(sampling)] == true
        theorem.holds(
            **model, stakes=[], share=decimal(0), heaviest=Each([1, 2]), pool=Each([0, 1, 2])
        )


@checks("draws_characterization")
def sizes_may_be_random(theorem):
    """It holds whole. Only the samplings of clusters admit weights that depend on the unit, and
    those need the size-biased law, a cap on every size, and independence."""
    Q, biased = law("1/2 1/2"), law("1/3 2/3")
    texts = ".independent", ".weighted [] 2", ".sized 1", ".sized 2", ".sizedAnytime [] 2"
    samplings = [read("Sampling", text) for text in texts]
    for Pr, P, true in [
        (independent(Q, Q), biased, [3, 4]),
        (independent(Q, Q), Q, []),
        (law("1/2 1/2", [(0, 0), (1, 1)]), biased, []),
    ]:
        model = {"Omega": support(Pr), "Z": support(P), "m": 2, "Pr": Pr, "S": coordinates}
        model |= {"weight": lambda _: vector(1, 2), "P": P}
        draws = theorem.library.call("Sampling.Draws", REALS, *model.values())
        assert [i for i, sampling in enumerate(samplings) if draws(sampling)] == true
        theorem.holds(**model, stakes=[], share=decimal(0), heaviest=Each([1, 2]), pool=0)
