"""What error counts support under Hoeffding's inequality.

`Support` holds the strongest claims in exact arithmetic. `certify` rounds them outward, and
`verify` compares a certificate with them to name a claim that fails. The proved checker in
`Formal/Certificate/HoeffdingChecker.lean` has the last word.
"""

import math
from collections.abc import Iterator, Mapping
from decimal import Context, Decimal
from fractions import Fraction

from riskproof.certificate import FORMAT, Candidate, Certificate
from riskproof.reading import Reading
from riskproof.text import counted, quoted

RADIUS_PLACES = 40


def _decimal(digits: int, places: int) -> Decimal:
    return Decimal(f"{digits}e-{places}")


def radius(examples: int, tried: int, delta: Decimal) -> Decimal:
    """An upper bound on sqrt(log(2K/δ) / (2m)), above it by about 1e-40 to 2e-40.

    Each step is correctly rounded to 60 digits. The margin covers that rounding, and the error of
    the kernel's lower bound on exp.
    """
    precise = Context(prec=60)
    logarithm = precise.ln(precise.divide(2 * tried, delta))
    root = precise.sqrt(precise.divide(logarithm, 2 * examples))
    return _decimal(math.ceil(Fraction(root) * 10**RADIUS_PLACES) + 1, RADIUS_PLACES)


class Support:
    """The strongest claims that the counts support."""

    def __init__(
        self, errors: Mapping[str, int], examples: int, tried: int, delta: Decimal, eta: Decimal
    ) -> None:
        self.errors, self.examples, self.tried = errors, examples, tried
        self.delta, self.eta = delta, eta
        self.radius = radius(examples, tried, delta)
        self.fewest = min(errors.values())
        self._radius = Fraction(self.radius)
        # Enough places for five significant digits of the radius, and never fewer than six.
        self._places = max(6, 4 - self.radius.adjusted())

        tolerated = self.fewest + math.floor(Fraction(eta) * examples)
        self.selected = next(name for name, count in errors.items() if count <= tolerated)
        ruled_out = self.fewest + math.ceil(2 * self._radius * examples)
        self.contenders = tuple(name for name, count in errors.items() if count < ruled_out)
        self.excess_risk = min(2 * self._radius + Fraction(eta), Fraction(1))

    @classmethod
    def of(cls, certificate: Certificate) -> "Support":
        """The support of a certificate's counts. None of its claims is consulted."""
        errors = {candidate.name: candidate.errors for candidate in certificate.candidates}
        return cls(
            errors, certificate.examples, certificate.tried, certificate.delta, certificate.eta
        )

    def _interval(self, errors: int) -> tuple[Fraction, Fraction]:
        rate = Fraction(errors, self.examples)
        return max(rate - self._radius, Fraction(0)), min(rate + self._radius, Fraction(1))

    def _down(self, value: Fraction) -> Decimal:
        return _decimal(math.floor(value * 10**self._places), self._places)

    def _up(self, value: Fraction) -> Decimal:
        return _decimal(math.ceil(value * 10**self._places), self._places)

    def certificate(self, reading: Reading | None) -> Certificate:
        """The strongest claims, rounded outward."""
        candidates = []
        for name, errors in self.errors.items():
            lower, upper = self._interval(errors)
            candidates.append(Candidate(name, errors, self._down(lower), self._up(upper)))
        return Certificate(
            format=FORMAT,
            method="hoeffding",
            examples=self.examples,
            tried=self.tried,
            delta=self.delta,
            eta=self.eta,
            selected=self.selected,
            excess_risk=self._up(self.excess_risk),
            contenders=self.contenders,
            candidates=tuple(candidates),
            reading=reading,
        )

    def overclaims(self, certificate: Certificate) -> Iterator[str]:
        """Describe each claim of the certificate that is stronger than this."""
        if self.tried < len(self.errors):
            yield f"tried is {self.tried}, but it lists {counted(len(self.errors), 'candidate')}"
        if certificate.selected != self.selected:
            yield (
                f"the selected candidate is {quoted(certificate.selected)}, "
                f"but the counts select {quoted(self.selected)}"
            )
        for candidate in certificate.candidates:
            lower, upper = self._interval(candidate.errors)
            name = quoted(candidate.name)
            if Fraction(candidate.upper) < upper:
                yield _too_strong(f"the upper bound of {name}", candidate.upper, self._up(upper))
            if Fraction(candidate.lower) > lower:
                yield _too_strong(f"the lower bound of {name}", candidate.lower, self._down(lower))
        if Fraction(certificate.excess_risk) < self.excess_risk:
            yield _too_strong(
                "the excess risk", certificate.excess_risk, self._up(self.excess_risk)
            )
        listed = set(certificate.contenders)
        for name in self.contenders:
            if name not in listed:
                yield f"the contenders leave out {quoted(name)}, which the counts do not rule out"


def _too_strong(claim: str, claimed: Decimal, supported: Decimal) -> str:
    return f"{claim} is {claimed:f}, but the counts support only {supported:f}"
