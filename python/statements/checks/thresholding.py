"""Robust risk: small models in which every perturbation on a grid is tried."""

from fractions import Fraction

from statements.models import fractions, grid, law, sample
from statements.registry import checks, enumerated
from statements.values import BOOLEANS, Each, vector

HALF = Fraction(1, 2)
LINE = grid("-2 -3/2 -1 -1/2 0 1/2 1 3/2 2")
"""Holds every point below and the ends of its ball, so that the grid finds every attack."""
PLANE = {"d": 2, "reals": LINE}
POINTS = Each([vector(0, HALF), vector(-HALF, 1), vector(1, -1)])
RADII = Each([0, HALF, 1])
RULES = Each([lambda x: x(0) * x(1) > 0, lambda x: x(0) + x(1) >= 0, lambda x: True])
MODEL = PLANE | {"theta": vector(True, False), "tau": Fraction(1, 5)}
CUBE = law("1/2 1/4 1/4", [(vector(1, 1), True), (vector(1, -1), True), (vector(-1, -1), False)])
OFF_CUBE = law("1/2 1/3 1/6", [(x, y) for x, y in zip(POINTS, (True, False, True), strict=True)])
CUTS = vector(0, HALF)
BINARY = {"w": Each([vector(1, -1), vector(2, 0)]), "b": Each([0, -1])}
MULTICLASS = {"k": 2, "W": vector(vector(0, 0), vector(1, -1), vector(1, 1)), "b": vector(0, 0, -1)}
ON_POINTS = PLANE | {"x": POINTS, "epsilon": RADII}
ANY_LAW = PLANE | {"Y": BOOLEANS, "P": OFF_CUBE, "g": RULES, "c": CUTS, "epsilon": HALF}

MODELS = {
    "bernoulli_characterization": {
        "d": 2,
        "reals": grid("-1 1"),
        "tau": Each(fractions("1/5 1/2")),
    },
    "threshold_removes_perturbation": PLANE,
    "robust_loss_eq_natural_loss": PLANE | {"Y": BOOLEANS, "g": RULES},
    "robust_risk_eq_natural_risk": MODEL | {"g": RULES},
    "robust_risk_from_one": MODEL | {"h": RULES, "epsilon": 1},
    "robust_risk_beyond_one": MODEL | {"g": RULES, "reals": grid("-1 1"), "epsilon": 2},
    "robust_risk_on_cube": PLANE | {"Y": BOOLEANS, "P": CUBE, "g": RULES},
    "threshold_constant_iff": ON_POINTS | {"c": CUTS},
    "robust_risk_sandwich": ANY_LAW,
    "thresholded_loss_certifiable": ANY_LAW | {"reals": grid("-1 -1/2 0 1/2 1")},
    "surrogate_loss_certifiable": ANY_LAW,
    "thresholded_binary_loss": ON_POINTS | BINARY | {"c": CUTS},
    "thresholded_multiclass_loss": ON_POINTS | MULTICLASS | {"c": CUTS},
    "binary_loss": ON_POINTS | BINARY,
    "multiclass_loss": ON_POINTS | MULTICLASS,
    "worked_radius": {"reals": grid("-1 -1/100 0 1/100 1")},
    "worked_stability": {},
    "worked_exact_loss": {"reals": grid("1/4 1/2 3/4 1")},
    "worked_thresholded_tie": {"reals": grid("5/12 1/2 3/4 1")},
    "worked_tie_rules": {"reals": LINE},
}


@checks(*MODELS)
def on_a_grid(theorem):
    """It holds whole in one or two dimensions, with inputs and attacks on a grid."""
    theorem.holds(**MODELS[theorem.name])


@checks("bernoulli_characterization")
def every_bias(theorem):
    """It covers exactly the τ for which 1/2 + τ is a probability."""
    assert theorem.conditions["htau"].rhs == HALF


@checks("robust_risk_from_one")
def half_is_attained(theorem):
    """A constant classifier attains the bound."""
    [(bound, risk)] = theorem.holds(**MODEL, h=lambda x: True, epsilon=1)
    assert bound == risk


@checks("robust_erm")
def robust_enumerated(theorem):
    """It holds whole, over every sample of a small problem."""
    P = law("1/2 1/2", [(vector(1), True), (vector(-1), True)])
    H = [lambda x: x(0) > 0, lambda x: x(0) < 0]
    model = {"d": 1, "Y": BOOLEANS, "reals": grid("-1 -1/2 0 1/2 1"), "delta": HALF}
    yield enumerated("m = 8, K = 2", theorem.holds(**sample(P, 8), H=H, **model))
