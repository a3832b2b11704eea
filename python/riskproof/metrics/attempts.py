"""The metrics of several attempts at each example."""

from riskproof.inputs import names, repeats
from riskproof.messages.text import quoted_list
from riskproof.metrics.metric import Measured, Metric
from riskproof.metrics.units import RISING_PERCENT

_SUCCESS = "|".join(
    names.NAMES[hint]
    for hint in (names.Hint.RIGHT, names.Hint.WRONG, names.Hint.SCORE, names.Hint.PREDICTION)
)
"""Names that say no more than whether an attempt passed."""


class PassRate(Metric):
    """pass@K, the chance that any of K attempts at an example succeeds, or pass^K, that all do."""

    units = RISING_PERCENT

    def __init__(self, measured: Measured) -> None:
        super().__init__(measured)
        self.name = str(measured.reading.repeats)
        if measured.columns and not measured.is_named(_SUCCESS):
            is_failure = measured.reading.cells == "losses"
            self.name += f" {'without' if is_failure else 'of'} {quoted_list(measured.columns)}"

    @classmethod
    def describes(cls, measured: Measured) -> bool:
        return repeats.PassRate.named(measured.reading.repeats) is not None
