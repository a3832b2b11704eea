"""Precision, recall, specificity and F1: the metrics of `riskproof.inputs.ratios`."""

from riskproof.inputs.ratios import RATIOS
from riskproof.messages.text import quoted
from riskproof.metrics.metric import Measured, Metric
from riskproof.metrics.units import RISING_PERCENT


class ShareOfHits(Metric):
    """The weighted share of hits among a classifier's hits and misses, for one class."""

    units = RISING_PERCENT

    def __init__(self, measured: Measured) -> None:
        super().__init__(measured)
        ratio = RATIOS[str(measured.reading.metric)]
        positive = quoted(measured.reading.positive)
        self.name = ratio.noun
        self.subject = f"for the class {positive}"
        self.lacking = ratio.lacking.format(positive)

    @classmethod
    def describes(cls, measured: Measured) -> bool:
        return measured.reading.metric in RATIOS

    @property
    def noun(self) -> str:
        """What a candidate's risk is called.

        Groups that weigh equally are pooled first, so it is no mean of their own values.
        """
        return f"pooled {self.name}" if self.measured.sampling.has_groups else self.name

    @property
    def phrase(self) -> str:
        sampling = self.measured.sampling
        weighing = "(each group weighing equally)" if sampling.has_groups else ""
        parts = self.noun, self.subject, weighing, sampling.population(), self.rows
        return " ".join(filter(None, parts))
