"""The Brier score, pass@K and pass^K."""

from fractions import Fraction
from itertools import combinations_with_replacement, product

import numpy as np
from sklearn.metrics import brier_score_loss

import riskproof
from riskproof.inputs.repeats import PassRate
from statements.models import fractions, grid, law, sample, support
from statements.registry import checks
from statements.simulation import generator, simulated
from statements.values import REALS, Each, Law, binomial_masses, expect, vector

P = law("1/2 1/4 1/4")
FORECAST, POSITIVE = vector(*fractions("1/10 1/2 1")), vector(False, True, False)
TRIALS, DELTA = 100, Fraction(1, 10)


def misses(result, truth):
    return not result.winner.lower <= truth <= result.winner.upper


@checks("brier_score")
def brier_is_scikit_learns(theorem):
    """It holds whole, needs a probability, and its risk is scikit-learn's and the package's."""
    model = {"Z": support(P), "P": P, "forecast": FORECAST}
    theorem.holds(**model)
    assert theorem.is_refuted(**model | {"forecast": vector(0, 0, 2)}, unit=True)
    risk = expect(P, lambda z: theorem.library.call("brier", REALS, None, FORECAST, POSITIVE, z))
    labels, forecasts = ([f(z) for z in (0, 0, 1, 2)] for f in (POSITIVE, FORECAST))
    table = {"label": labels, "a": list(map(float, forecasts))}
    assert abs(risk - brier_score_loss(labels, table["a"])) < 1e-12
    assert riskproof.certify(table, metric="brier").winner.errors == 4 * risk


@checks("brier_score")
def brier_simulated(theorem):
    """The package's interval covers the Brier score of a forecast that is not calibrated."""
    rng, failed = generator(), []
    for _ in range(TRIALS):
        forecasts = rng.uniform(size=300)
        table = {"label": rng.uniform(size=300) < forecasts**2, "a": forecasts}
        result = riskproof.certify(table, metric="brier", delta=float(DELTA))
        failed.append(misses(result, 1 / 6))  # E p² - 2 E p³ + E p²
    yield simulated("m = 300", np.array(failed), DELTA)


@checks("brier_of_constant")
def constant_forecasts(theorem):
    """It holds whole for every event."""
    theorem.holds(Z=support(P), P=P, reals=grid("0 1/4 1/3 1"))


@checks("pass_rates_monotone")
def estimates_are_the_packages(theorem):
    """It holds whole for up to four attempts, where both estimates are the package's."""
    theorem.holds()
    for K, n in combinations_with_replacement(range(1, 5), 2):
        for c, (name, needs_all) in product(range(n + 1), [("passAll", True), ("passAny", False)]):
            estimate = PassRate(K, needs_all).estimate(n, c)
            assert theorem.library.call(name, REALS, K, n, c) == estimate


@checks("pass_rates_unbiased")
def one_example_enumerated(theorem):
    """It holds whole over every sample of four attempts, and fails for K = 5."""
    model = sample(P, 4) | {"Z": support(P)}
    model["n"] = model.pop("m")
    theorem.holds(**model, K=Each(range(5)))
    assert not theorem.admits(**model, K=5)
    assert theorem.is_refuted(**model, K=5, enough=True)


@checks("pass_rates_of_population")
def population_enumerated(theorem):
    """It holds whole for examples of three difficulties, and fails if attempts copy each other."""
    masses = [expect(P, lambda z, c=c: binomial_masses(3, FORECAST(z))[c]) for c in range(4)]
    Pr = Law(enumerate(masses))
    model = {"Z": support(P), "P": P, "chance": FORECAST, "n": 3, "C": lambda c: c}
    theorem.holds(**model, Omega=support(Pr), Pr=Pr, K=Each(range(4)))
    chance = expect(P, FORECAST)
    copies = Law([(0, 1 - chance), (3, chance)])
    model |= {"Omega": support(copies), "Pr": copies, "K": 2}
    assert not theorem.admits(**model)
    assert theorem.is_refuted(**model, mixture=True)


@checks("pass_rates_of_population")
def pass_rates_simulated(theorem):
    """The package's intervals cover pass@3 and pass^3, where the examples' chances are uniform."""
    rng, ids = generator(), np.repeat(np.arange(300), 4)
    for repeats, loss in ("pass@3", 1 / 4), ("pass^3", 3 / 4):
        failed = []
        for _ in range(TRIALS):
            table = {"id": ids, "passed": rng.uniform(size=len(ids)) < rng.uniform(size=300)[ids]}
            result = riskproof.certify(table, repeats=repeats, delta=float(DELTA))
            failed.append(misses(result, loss))
        yield simulated(f"m = 300, 4 attempts, {repeats}", np.array(failed), DELTA)
