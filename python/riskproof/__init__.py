"""Guarantees for the best of K candidates on held-out data, checked by Lean's kernel."""

from riskproof.api import bound, certify, verify
from riskproof.certificate import Candidate, Certificate
from riskproof.errors import (
    CertificateRejected,
    InputError,
    LeanUnavailable,
    RiskproofError,
    RiskTooHigh,
)
from riskproof.planning import SampleSize, plan
from riskproof.result import Result
from riskproof.robust.api import Linear, certify_robust, threshold
from riskproof.robust.bernoulli import BernoulliGuarantee, bernoulli

__all__ = [
    "BernoulliGuarantee",
    "Candidate",
    "Certificate",
    "CertificateRejected",
    "InputError",
    "LeanUnavailable",
    "Linear",
    "Result",
    "RiskTooHigh",
    "RiskproofError",
    "SampleSize",
    "bernoulli",
    "bound",
    "certify",
    "certify_robust",
    "plan",
    "threshold",
    "verify",
]
