"""The one-sample guarantee in the Bernoulli model.

The label Y is a fair sign, and each of d coordinates equals Y·θⱼ with probability 1/2 + τ. From
one example (X₀, Y₀), the classifier answers the sign of ⟨Y₀X₀, T(x)⟩.
"""

import json
import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

import msgspec

from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.messages.text import quoted

MAX_DIM = validation.MAX_TRIED
MAX_COMPUTED_DIM = 10**9
DIGITS = 6
NEGLIGIBLE = Decimal("1e-300")


class Computed(msgspec.Struct, frozen=True):
    """What the model's exact formulas give in floating point. These are not proved.

    A value below 1e-300 is given as 0.
    """

    expected_risk: float
    """The robust risk, averaged over the training example."""
    failure_probability: float
    """The probability that the robust risk exceeds β if that was given, or else `risk_bound`."""


class BernoulliGuarantee(msgspec.Struct, frozen=True):
    """The guarantee of one training example, as `bernoulli` returns it. It prints as a report.

    Attributes:
        dim: The number of coordinates d.
        tau: The bias τ of each coordinate.
        risk_bound: exp(-2τ⁴d), rounded up: the guaranteed robust risk at every radius below 1.
        failure_probability: exp(-τ²d/2), rounded up: how often the training example may give a
            greater risk.
        beta: The target β, if one was given.
        hypothesis_holds: Whether τ ≥ (log(1/β) / (2d))^(1/4), so that the guarantee reaches β.
        least_dim: The least d for which that holds.
        computed: The model's exact `expected_risk` and `failure_probability`, in floating point
            and not proved. It is None above 10⁹ dimensions.
    """

    dim: int
    tau: Decimal
    risk_bound: Decimal
    failure_probability: Decimal
    beta: Decimal | None
    hypothesis_holds: bool | None
    least_dim: int | None
    computed: Computed | None

    def to_json(self) -> str:
        """The fields as JSON, with every decimal as a string."""
        return json.dumps(msgspec.to_builtins(self), indent=1) + "\n"

    def __repr__(self) -> str:
        lines = [
            f"One training example, thresholded; d = {self.dim:,}, tau = {self.tau:f}",
            "",
            "Guaranteed, at every radius below 1:",
            f"Robust risk  at most {self.risk_bound:g}",
            f"Fails        with probability at most {self.failure_probability:g}",
        ]
        if self.beta is not None:
            met, holds = ("met", "holds") if self.hypothesis_holds else ("not guaranteed", "fails")
            lines.append(f"Target       {self.beta:g} is {met}: the hypothesis {holds}")
            lines.append(f"Needs        d >= {self.least_dim:,} for that target")
        lines.append("")
        if self.computed is None:
            return "\n".join(
                [*lines, f"The exact risk is computed up to d = {MAX_COMPUTED_DIM:,}."]
            )
        level = self.beta or self.risk_bound
        lines += [
            "Exact risk, computed in floating point and not proved:",
            f"Robust risk  {_approximately(self.computed.expected_risk)} on average",
            f"Above        {level:g} with probability "
            f"{_approximately(self.computed.failure_probability)}",
        ]
        return "\n".join(lines)


def bernoulli(
    *, dim: int, tau: validation.Number, beta: validation.Number | None = None
) -> BernoulliGuarantee:
    """Give what one training example guarantees in the Bernoulli model, after thresholding.

    Except with probability exp(-τ²d/2), the robust risk is at most exp(-2τ⁴d) at every radius
    below 1. Lean proves that theorem; Python evaluates it here, rounding outward.

    Args:
        dim: The number of coordinates d.
        tau: How far above 1/2 the probability is that a coordinate agrees with the label.
        beta: A target for the robust risk. The result says whether it is met, and from which d on.

    Raises:
        InputError: An argument is out of range.

    >>> result = bernoulli(dim=784, tau=0.25, beta=0.01)
    >>> result.risk_bound, result.hypothesis_holds, result.least_dim
    (Decimal('0.00218750'), True, 590)
    """
    dim = validation.whole("dim", dim, 1, MAX_DIM)
    tau = validation.proportion("tau", tau)
    if not 0 < tau <= Decimal("0.5"):
        raise InputError(f"tau must be above 0 and at most 0.5, not {quoted(tau)}")
    bias = Fraction(tau)
    risk_bound = _decay(2 * bias**4 * dim)
    least_dim = None
    holds = None
    if beta is not None:
        beta = validation.proportion("beta", beta, validation.MAX_DELTA_PLACES)
        if not NEGLIGIBLE <= beta < 1:
            raise InputError(f"beta must be at least 1e-300 and below 1, not {quoted(beta)}")
        least_dim = _least_dim(bias, beta)
        holds = dim >= least_dim
        if holds:
            risk_bound = min(risk_bound, beta)  # rounding up must not carry it past the target
    computed = _computed(dim, bias, beta or risk_bound) if dim <= MAX_COMPUTED_DIM else None
    failure = _decay(bias**2 * dim / 2)
    return BernoulliGuarantee(dim, tau, risk_bound, failure, beta, holds, least_dim, computed)


def _computed(dim: int, tau: Fraction, level: Decimal) -> Computed:
    """The model's exact risk, and its chance of being above a level, to a few digits."""
    from riskproof.robust.one_sample import chance_of_risk_above, expected_risk

    def rounded(value: float) -> float:
        return float(f"{value:.{DIGITS}g}") if value >= float(NEGLIGIBLE) else 0.0

    return Computed(
        rounded(expected_risk(dim, tau)), rounded(chance_of_risk_above(dim, tau, float(level)))
    )


def _decay(rate: Fraction) -> Decimal:
    """An upper bound on exp(-rate), from 1e-300 to 1."""
    rate = min(rate, Fraction(700))
    precise = Context(prec=40, rounding=ROUND_FLOOR)
    nearest = precise.exp(precise.divide(rate.numerator, rate.denominator).copy_negate())
    above = Context(prec=DIGITS, rounding=ROUND_CEILING).plus(precise.next_plus(nearest))
    return min(max(above, NEGLIGIBLE), Decimal(1))


def _least_dim(tau: Fraction, beta: Decimal) -> int:
    """⌈log(1/β) / (2τ⁴)⌉. The quotient is irrational, so enough digits always decide it."""
    context = Context(prec=40)
    while True:
        nearest = context.ln(beta)
        low, high = (
            math.ceil(-Fraction(logarithm) / (2 * tau**4))
            for logarithm in (context.next_plus(nearest), context.next_minus(nearest))
        )
        if low == high:
            return low
        context.prec *= 2


def _approximately(value: float) -> str:
    """A probability as text, to a few digits."""
    return f"{value:.{DIGITS}g}" if value else f"below {NEGLIGIBLE:g}"
