"""Blocks dealt from strata: the mean over groups, AUC, and a human's loss helped by a judge."""

from fractions import Fraction

from statements.models import coordinates, grid, independent, law, support
from statements.registry import checks, enumerated
from statements.terms import subterms
from statements.values import REALS, Data, Each, vector

HALF, TINY = Fraction(1, 2), Fraction(1, 1000)
STRATA, BLOCKS = (0, 0, 1, 1, 1), (0, 1, 0, 1, 0)
"""Five rows in blocks of three and two."""
LEVELS = Each(Fraction(n, 8) for n in (2, 4, 5, 6))
COIN = law("1/2 1/2")


def dealt(*laws):
    """Independent rows, each with the law of its stratum."""
    Pr = independent(*(laws[stratum] for stratum in STRATA))
    dealing = Data("RiskProof.Dealing.mk", vector(*STRATA), vector(*BLOCKS))
    rows = {"Omega": support(Pr), "W": support(laws[0]), "Pr": Pr, "X": coordinates}
    return rows | {"rows": 5, "count": 2, "d": dealing, "gamma": TINY, "additive": True}


def measure(P):
    return Data("RiskProof.ProbabilityMeasure.mk", P)


def with_laws(*laws):
    return dealt(*laws) | {"Q": vector(*map(measure, laws)), "independent": True}


@checks("groups_upper_limit")
def groups_enumerated(theorem):
    """It holds whole for unlike groups in unequal blocks, and fails for copies of a row."""
    model = with_laws(law("1/3 2/3"), law("1/2 1/2")) | {"strata": 2, "loss": vector(0, 1)}
    model |= {"reals": grid("1/4 1/2 7/12 3/4")}
    yield enumerated("5 rows in 2 groups", theorem.holds(**model, alpha=LEVELS))
    copies = model | with_laws(COIN, COIN) | {"X": lambda _: coordinates(0)}
    assert theorem.is_refuted(**copies, alpha=HALF**2)


@checks("auc_upper_limit")
def auc_enumerated(theorem):
    """It holds whole with tied scores, and needs the positive class to be the first stratum."""
    scores = {"score": vector(-3, 7), "reals": grid("1/4 1/2 7/12 3/4")}
    model = with_laws(law("2/3 1/3"), COIN) | scores
    yield enumerated("2 positive and 3 negative rows", theorem.holds(**model, alpha=LEVELS))
    high, low = law("1/10 9/10"), law("9/10 1/10")
    swapped = with_laws(high, low) | scores | {"Q": vector(measure(low), measure(high))}
    assert not theorem.admits(**swapped, alpha=HALF**2)
    assert theorem.is_refuted(**swapped, alpha=HALF**2, law=True)


@checks("judged_upper_limit")
def judged_enumerated(theorem):
    """It holds whole for a lenient judge, and fails if humans grade mostly what is right."""
    losses = {"human": vector(0, 1), "judge": vector(0, HALF), "P": measure(COIN), "iid": True}
    model = dealt(COIN, COIN) | losses | {"reals": grid("1/4 1/2 3/4")}
    yield enumerated("2 graded rows of 5", theorem.holds(**model, alpha=LEVELS))
    chosen = model | dealt(law("99/100 1/100"), COIN)
    assert theorem.is_refuted(**chosen, alpha=Fraction(5, 8))


@checks("judged_upper_limit")
def judged_blocks_have_half_the_correction(theorem):
    """Any share of the judge's correction would be valid, so this pins the package's half."""
    parts = list(subterms(theorem.conclusion))
    [values] = (part[-2] for part in parts if part[:2] == ["const", "RiskProof.pValue"])
    [outcome] = {part[1] for part in parts if part[0] == "fun" and part[1].startswith("ω")}
    model = dealt(COIN, COIN) | {"human": vector(0, 1), "judge": vector(0, HALF)}
    found = theorem.function(values, outcome)(**model, omega=(1, 0, 1, 0, 0))
    assert found == [Fraction(11, 16), Fraction(1, 4)]


@checks("worked_blocks")
def worked_block_values(theorem):
    """Its dealing and its marks give the values that it states."""
    theorem.holds()
    mark = theorem.library.call("Example.mark", REALS)
    assert [mark(i) for i in range(5)] == [1, 0, 1, 0, 0]
