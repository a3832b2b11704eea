"""Seeded simulation at realistic sizes.

A simulation fails only if a true bound would give so many failures with probability below
`FALSE_ALARM`. The seed is fixed, and NumPy keeps the stream of `RandomState` fixed too.
"""

from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from scipy.special import bdtrc

from statements.registry import Slack
from statements.symbolic import symbols
from statements.values import Real

TRIALS = 20_000
FALSE_ALARM = 1e-6


def generator(seed: int = 0) -> np.random.RandomState:
    return np.random.RandomState(seed)


def error_counts(m: int, risks: Any) -> Any:
    """The errors of independent candidates on `m` examples: a row for each trial."""
    return generator().binomial(m, risks, size=(TRIALS, len(risks)))


def over_trials(expression: Any, **values: Any) -> Any:
    """An expression or a comparison, evaluated on arrays."""
    return sympy.lambdify([symbols(name) for name in values], expression, np)(*values.values())


def simulated(setting: str, failed: Any, allowed: Real) -> Slack:
    """Assert that the trials that failed are few enough."""
    failures, trials = int(failed.sum()), len(failed)
    assert allowed < 1, "the bound is trivial in this setting"
    chance = bdtrc(failures - 1, trials, max(float(allowed), 0))
    assert chance >= FALSE_ALARM, f"{failures} of {trials} failed, against {float(allowed):.3g}"
    return Slack(f"simulated: {setting}", Fraction(failures, trials), allowed)
