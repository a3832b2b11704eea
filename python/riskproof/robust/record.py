"""What a certificate records when its risks are robust risks."""

from decimal import Decimal

import msgspec

from riskproof.common.validation import Number, as_decimal, check_places
from riskproof.errors import InputError
from riskproof.messages.text import quoted, quoted_list

LARGEST = Decimal("1e300")
MAX_PLACES = 1074  # enough to write any double in full


def real(name: str, value: Number, least: Decimal = -LARGEST) -> Decimal:
    """Read an exact decimal. A float stands for the digits that it prints as."""
    number = as_decimal(value)
    if not (number.is_finite() and least <= number <= LARGEST):
        raise InputError(
            f"{name} must be one number from {least:g} to {LARGEST:g}, not {quoted(value)}"
        )
    check_places(name, number, MAX_PLACES)
    return number or Decimal(0)  # -0 is 0


class Robustness(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The perturbations that a certificate's errors allow for."""

    radius: Decimal
    """How far each coordinate of an input may move."""
    threshold: Decimal | None
    """The cut point at which inputs become signs, or None if the models see them as they are."""
    upper_only: tuple[str, ...]
    """The candidates whose errors are only upper bounds. The others' are exact."""

    def check(self) -> None:
        """Refuse a radius or a threshold that is out of range."""
        real("radius", self.radius, Decimal(0))
        real("threshold", self.threshold or 0)

    def describe(self) -> str:
        """The report's paragraph on what the errors are."""
        models = "see the input as it is"
        if self.threshold is not None:
            models = f"see the input thresholded at {self.threshold:g}"
        losses = "The losses are exact."
        if self.upper_only:
            losses = (
                f"The losses of {quoted_list(self.upper_only)} are only upper bounds, so nothing "
                "is claimed of their risk from below, and no candidate is ruled out."
            )
        return (
            "Every risk here is a robust risk: an example is an error if moving each coordinate "
            f"by at most {self.radius:g} can make the answer wrong. The models {models}. {losses} "
            "Python computes the per-row losses, and Lean checks the step from counts to bounds."
        )
