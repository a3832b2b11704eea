"""The gap that the counts of a race on a benchmark support."""

import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from riskproof.bounds import thinning
from riskproof.bounds.alpha import log_inv_alpha
from riskproof.bounds.rounding import decimal
from riskproof.kinds.benchmark.record import Candidate, Certificate
from riskproof.kinds.counts import too_strong
from riskproof.messages.text import quoted

PLACES = 6


class Lead(NamedTuple):
    """Two bounds on how far a candidate's mean loss is below the selected one's."""

    counted: Fraction
    """It holds whatever was not seen."""
    sampled: thinning.UpperBound
    """It holds on the good event, if this candidate is the best."""

    @property
    def bound(self) -> Fraction:
        """The lesser of them."""
        return Fraction(self.sampled.bound) if self.sampled.bound < self.counted else self.counted


class Leads:
    """Bounds the leads of the candidates under one plan."""

    def __init__(self, examples: int, tried: int, delta: Decimal, margins: int) -> None:
        self._examples = examples
        self.log_inv_alpha = log_inv_alpha(max(tried - 1, 1) * len(thinning.rates(examples)), delta)
        self._test = thinning.Test(examples, self.log_inv_alpha, margins)

    @classmethod
    def checking(cls, certificate: Certificate) -> "Leads":
        """The leads with which to check a certificate.

        They have less of a margin than a race leaves, as floats may round differently here.
        """
        return cls(certificate.examples, certificate.tried, certificate.delta, margins=1)

    def of(self, candidate: Candidate) -> Lead:
        """What a candidate's counts say of its lead."""
        counted = Fraction(candidate.lead) / self._examples
        if candidate.round is None:
            return Lead(counted, thinning.UpperBound(math.inf, 0))
        return Lead(counted, self._test.upper_bound(candidate.bins, candidate.round))


def rounded_up(gap: Fraction) -> Decimal:
    """A gap as a certificate claims it."""
    return decimal(math.ceil(max(gap, 0) * 10**PLACES), PLACES)


def overclaims(certificate: Certificate) -> Iterator[str]:
    """Describe each candidate whose counts do not support the gap."""
    leads = Leads.checking(certificate)
    for candidate in certificate.candidates:
        bound = leads.of(candidate).bound
        if bound > Fraction(certificate.excess_risk):
            claim = f"excess_risk, against {quoted(candidate.name)},"
            yield too_strong(claim, certificate.excess_risk, rounded_up(bound))
