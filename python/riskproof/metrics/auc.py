"""The area under the ROC curve."""

from fractions import Fraction

from riskproof.metrics.metric import Measured, Metric
from riskproof.metrics.units import Units


class Auc(Metric):
    """The chance that a positive example scores above a negative one, with a tie as a half."""

    name = "AUC"
    units = Units(best=Fraction(1), worst=Fraction(0))

    @classmethod
    def describes(cls, measured: Measured) -> bool:
        return measured.reading.metric == "auc"
