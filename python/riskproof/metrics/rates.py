"""The metrics that are shares of right or wrong answers."""

from riskproof.inputs import names
from riskproof.metrics.metric import Measured, Metric
from riskproof.metrics.units import FALLING_PERCENT, RISING_PERCENT


class Accuracy(Metric):
    """The share of right answers: of predictions, or of scores whose name says so."""

    name = "accuracy"
    units = RISING_PERCENT
    counts_errors = True

    @classmethod
    def describes(cls, measured: Measured) -> bool:
        reading = measured.reading
        if reading.cells == "scores" and reading.range is None:
            return measured.is_named(names.ACCURACY)
        return reading.cells == "predictions"


class ClassRecall(Metric):
    """The share of right predictions within a class, when the groups are the classes."""

    name = "recall"
    units = RISING_PERCENT
    counts_errors = True

    @classmethod
    def describes(cls, measured: Measured) -> bool:
        return measured.sampling.has_groups and measured.reading.by_class


class ErrorRate(Metric):
    """The share of wrong answers: of losses whose name says so, or that are all 0 or 1 and have no
    name of their own."""

    name = "error rate"
    units = FALLING_PERCENT
    counts_errors = True

    @classmethod
    def describes(cls, measured: Measured) -> bool:
        if measured.reading.cells not in (None, "losses") or measured.reading.range is not None:
            return False
        if measured.is_named(names.NAMES[names.Hint.WRONG]):
            return True
        return measured.binary and (not measured.columns or measured.is_named(names.ANY_FAULT))


class RobustRisk(Metric):
    """The share of examples on which some perturbation makes the answer wrong."""

    name = "robust risk"
    units = FALLING_PERCENT
    counts_errors = True

    @classmethod
    def describes(cls, measured: Measured) -> bool:
        return measured.robust is not None

    @property
    def phrase(self) -> str:
        """The metric, in the words of a verdict.

        It names the classifier too: thresholding its inputs makes another of a model.
        """
        robust = self.measured.robust
        assert robust is not None
        inputs = "on its inputs as they are"
        if robust.threshold is not None:
            inputs = f"with its inputs thresholded at {robust.threshold:g}"
        return f"{super().phrase} at radius {robust.radius:g}, {inputs},"

    @property
    def title(self) -> str:
        return self.phrase.removesuffix(",")
