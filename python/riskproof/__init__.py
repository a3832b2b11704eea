"""Guarantees for the best of K candidates on held-out data, checked by Lean's kernel."""

from riskproof.api.certifying import bound, certify
from riskproof.api.choosing import choose
from riskproof.api.comparing import compare, rank
from riskproof.api.gating import gate
from riskproof.api.planning import plan
from riskproof.api.race_loops import arace, race
from riskproof.api.races import Race
from riskproof.api.robustness import certify_robust, threshold
from riskproof.api.sample_sizes import SampleEstimate, SampleSize
from riskproof.api.searches import refit
from riskproof.api.verifying import load, verify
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
from riskproof.racing.batches import Batch
from riskproof.results.outcome import BaseResult
from riskproof.robust.bernoulli import BernoulliGuarantee, bernoulli
from riskproof.robust.classifiers import Linear

__all__ = [
    "BaseResult",
    "Batch",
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
    "load",
    "plan",
    "race",
    "rank",
    "refit",
    "threshold",
    "verify",
]
