"""A certificate together with what happened in this run."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from riskproof import limits
from riskproof.certificate import Certificate
from riskproof.errors import InputError, RiskTooHigh
from riskproof.files import StrPath, write_atomically
from riskproof.reports.terminal import render
from riskproof.text import quoted

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def require_plotting() -> None:
    """Refuse to go on without the `plot` extra."""
    if find_spec("matplotlib") is None:
        raise InputError("plots and HTML reports need the plot extra: pip install matplotlib")


def plot_format(path: StrPath) -> str:
    """The kind of image that a file's name asks for."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in ("png", "svg", "pdf"):
        raise InputError(f"the name of a plot must end in .png, .svg or .pdf, not {quoted(path)}")
    return kind


class Result(Certificate, frozen=True):
    """What `certify`, `bound` and `verify` return. It prints as the report.

    It has the fields of its `Certificate` and three more. They are never saved, because a file
    cannot vouch for its own checking.
    """

    verified: bool = False
    """Whether Lean's kernel checked the claims."""
    counted: bool = False
    """Whether the errors were counted from data, and not taken as given."""
    notes: tuple[str, ...] = ()
    """How the data was read: columns left out, empty predictions and the like."""

    @classmethod
    def of(
        cls,
        certificate: Certificate,
        *,
        verified: bool = False,
        counted: bool = False,
        notes: tuple[str, ...] = (),
    ) -> Result:
        """Attach the outcome of a run to a certificate."""
        fields = {name: getattr(certificate, name) for name in Certificate.__struct_fields__}
        return cls(**fields, verified=verified, counted=counted, notes=notes)

    def require(self, max_risk: limits.Number) -> None:
        """A release gate: raise `RiskTooHigh` unless the winner's upper bound is at most this."""
        if self.winner.upper > (limit := limits.proportion("max_risk", max_risk)):
            raise RiskTooHigh(
                f"the risk of {quoted(self.selected)} is only shown to be at most "
                f"{self.winner.upper:f}, and {limit:f} is required"
            )

    def plot(self) -> Figure:
        """A forest plot of the intervals, as a Matplotlib figure."""
        require_plotting()
        from riskproof.reports.plot import forest

        return forest(self)

    def save_plot(self, path: StrPath) -> None:
        """Write the plot as PNG, SVG or PDF, by the file's name."""
        require_plotting()
        from riskproof.reports.plot import image

        write_atomically(path, image(self, plot_format(path)))

    def save_report(self, path: StrPath) -> None:
        """Write one HTML page that holds the report, the plot and the certificate."""
        require_plotting()
        from riskproof.reports.html import page

        write_atomically(path, page(self))

    def __repr__(self) -> str:
        return render(self)

    def _repr_html_(self) -> str:
        from riskproof.reports.html import notebook

        return notebook(self)
