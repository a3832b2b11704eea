"""The mean of humans' grades, which a judge's grades helped to bound."""

from riskproof.inputs.reading import ARRAYS
from riskproof.messages.text import quoted
from riskproof.metrics.means import MeanLoss, MeanScore
from riskproof.metrics.metric import Measured, Metric


class HumanGrade(Metric):
    """What humans would give on the whole population. The judge's own mean is not reported."""

    def __init__(self, measured: Measured) -> None:
        super().__init__(measured)
        column = measured.reading.human
        is_score = MeanScore.describes(measured)
        self.units = (MeanScore if is_score else MeanLoss)(measured).units
        self.name = f"mean human {'score' if is_score else 'loss'}"
        if column not in ("human", ARRAYS["human"]):
            self.name += f" ({quoted(column)})"

    @classmethod
    def describes(cls, measured: Measured) -> bool:
        return measured.reading.human is not None
