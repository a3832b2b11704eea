"""Metrics: what a certificate's risks measure, on what scale, and in which words."""

from riskproof.metrics.attempts import PassRate
from riskproof.metrics.auc import Auc
from riskproof.metrics.human import HumanGrade
from riskproof.metrics.means import MeanLoss, MeanScore
from riskproof.metrics.metric import Measured, Metric
from riskproof.metrics.probabilities import BrierScore
from riskproof.metrics.rates import Accuracy, ClassRecall, ErrorRate, RobustRisk
from riskproof.metrics.ratios import ShareOfHits

__all__ = ["METRICS", "Measured", "Metric", "metric_for"]

METRICS: tuple[type[Metric], ...] = (
    RobustRisk,
    ShareOfHits,
    Auc,
    HumanGrade,
    BrierScore,
    PassRate,
    ClassRecall,
    Accuracy,
    ErrorRate,
    MeanScore,
    MeanLoss,
)
"""From the most specific. The last two cover everything else."""


def metric_for(measured: Measured) -> Metric:
    """The first metric that describes what was measured."""
    return next(metric(measured) for metric in METRICS if metric.describes(measured))
