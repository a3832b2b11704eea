"""Guarantees for the best of K candidates on held-out data, checked by Lean's kernel."""

from riskproof.api.certifying import (
    bound,
    certify,
    certify_robust,
    compare,
    rank,
    threshold,
    verify,
)
from riskproof.api.choosing import choose
from riskproof.api.gating import gate
from riskproof.api.planning import SampleEstimate, SampleSize, plan
from riskproof.api.races import Race, arace, race
from riskproof.api.searches import refit
from riskproof.errors import (
    CertificateRejected,
    InputError,
    LeanUnavailable,
    RiskproofError,
    RiskTooHigh,
    Undecided,
)
from riskproof.kinds.benchmark import BenchmarkResult
from riskproof.kinds.comparison import Comparison
from riskproof.kinds.ranking import Ranking
from riskproof.kinds.requirements import GateResult
from riskproof.kinds.requirements.estimate import GateEstimate
from riskproof.kinds.selection import Candidate, Certificate, Result
from riskproof.kinds.thresholds import ThresholdResult
from riskproof.robust.bernoulli import BernoulliGuarantee, bernoulli
from riskproof.robust.classifiers import Linear

__all__ = [
    "BenchmarkResult",
    "BernoulliGuarantee",
    "Candidate",
    "Certificate",
    "CertificateRejected",
    "Comparison",
    "GateEstimate",
    "GateResult",
    "InputError",
    "LeanUnavailable",
    "Linear",
    "Race",
    "Ranking",
    "Result",
    "RiskTooHigh",
    "RiskproofError",
    "SampleEstimate",
    "SampleSize",
    "ThresholdResult",
    "Undecided",
    "arace",
    "bernoulli",
    "bound",
    "certify",
    "certify_robust",
    "choose",
    "compare",
    "gate",
    "plan",
    "race",
    "rank",
    "refit",
    "threshold",
    "verify",
]
