"""Blocks dealt from strata: the mean over groups, AUC, and a human's loss helped by a judge."""

from fractions import Fraction

from statements.models import coordinates, grid, independent, law, support
from statements.registry import checks, enumerated
from statements.values import REALS, Data, Each, vector

HALF, TINY = Fraction(1, 2), Fraction(1, 1000)
STRATA, BLOCKS = (0, 0, 1, 1, 1), (0, 1, 0, 1, 0)
"""Five rows in blocks of three and two."""
LEVELS = Each(Fraction(n, 8) for n in (1, 2, 4, 6))


def dealt(*laws):
    """Independent rows, each with the law of its stratum."""
    Pr = independent(*(laws[stratum] for stratum in STRATA))
    dealing = Data("RiskProof.Dealing.mk", vector(*STRATA), vector(*BLOCKS))
    rows = {"Omega": support(Pr), "W": support(laws[0]), "Pr": Pr, "X": coordinates}
    return rows | {"rows": 5, "count": 2, "d": dealing, "gamma": TINY, "additive": True}


def measure(P):
    return Data("RiskProof.ProbabilityMeasure.mk", P)


@checks("groups_upper_limit")
def groups_enumerated(theorem):
    """It holds whole for unlike groups in unequal blocks. It admits no copies of a row."""
    laws = law("2/3 1/3"), law("1/2 1/2")
    model = dealt(*laws) | {"strata": 2, "Q": vector(*map(measure, laws)), "ell": vector(0, 1)}
    model |= {"reals": grid("1/4 5/12 1/2 3/4")}
    yield enumerated("5 rows in 2 groups", theorem.holds(**model, alpha=LEVELS))
    copies = model | {"X": lambda i: coordinates(STRATA.index(STRATA[i])), "alpha": HALF}
    assert not theorem.admits(**copies)


@checks("auc_upper_limit")
def auc_enumerated(theorem):
    """It holds whole with tied scores, and admits only the classes' own laws."""
    laws = law("1/4 1/4 1/2"), law("1/2 1/4 1/4")
    model = dealt(*laws) | {"Q": vector(*map(measure, laws)), "score": vector(-3, 0, 7)}
    model |= {"reals": grid("1/4 11/32 1/2 3/4")}
    yield enumerated("2 positive and 3 negative rows", theorem.holds(**model, alpha=LEVELS))
    swapped = model | {"Q": vector(*map(measure, laws[::-1])), "alpha": HALF}
    assert not theorem.admits(**swapped)
    assert theorem.is_refuted(
        **swapped | {"reals": grid("21/32"), "alpha": Fraction(1, 8)}, law=True
    )


@checks("judged_upper_limit")
def judged_enumerated(theorem):
    """It holds whole for a lenient judge. It fails if humans grade only what the judge passes."""
    P = law("1/2 1/4 1/4")
    losses = {"human": vector(0, 1, 1), "judge": vector(0, 0, 1), "P": measure(P)}
    model = dealt(P, P) | losses | {"reals": grid("1/4 1/2 3/4")}
    yield enumerated("2 graded rows of 5", theorem.holds(**model, alpha=LEVELS))
    chosen = model | dealt(law("1 0 0"), P) | {"alpha": HALF}
    assert not theorem.admits(**chosen)
    assert theorem.is_refuted(**chosen, iid=True)


@checks("worked_blocks")
def worked_block_values(theorem):
    """Its dealing and its marks give the values that it states."""
    theorem.holds()
    mark = theorem.library.call("Example.mark", REALS)
    assert [mark(i) for i in range(5)] == [1, 0, 1, 0, 0]
