"""Guarantees for the best of K candidates on held-out data, checked by Lean's kernel."""

from riskproof.api import bound, certify, verify
from riskproof.certificate import Candidate, Certificate
from riskproof.errors import CertificateRejected, InputError, LeanUnavailable, RiskproofError
from riskproof.result import Result

__all__ = [
    "Candidate",
    "Certificate",
    "CertificateRejected",
    "InputError",
    "LeanUnavailable",
    "Result",
    "RiskproofError",
    "bound",
    "certify",
    "verify",
]
