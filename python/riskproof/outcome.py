"""What a run adds to a certificate of any kind: what was checked, and the ways to show it."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import asdict

from riskproof.certificate import Envelope
from riskproof.errors import InputError
from riskproof.files import StrPath, write_atomically
from riskproof.reports.content import Checks, Entry, Report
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


class Outcome(Envelope, frozen=True, kw_only=True):
    """A kind's result derives from this and from the kind's record.

    Only one base of a class can add slots, so the result declares these fields again. They are
    never saved, because a file cannot vouch for its own checking.
    """

    if TYPE_CHECKING:
        verified: bool = False
        """Whether Lean's kernel checked the claims."""
        counted: bool = False
        """Whether the errors were counted from data, and not taken as given."""
        radius_checked: bool = False
        """Whether robust losses were counted from the models, at the radius and threshold given."""
        notes: tuple[str, ...] = ()
        """How the data was read: columns left out, empty predictions and the like."""

    _UNSAVED: ClassVar[tuple[str, ...]] = ("verified", "counted", "radius_checked", "notes")

    @classmethod
    def of(
        cls,
        certificate: Envelope,
        *,
        verified: bool = False,
        counted: bool = False,
        radius_checked: bool = False,
        notes: tuple[str, ...] = (),
    ) -> Self:
        """Attach the outcome of a run to a certificate."""
        fields = {k: v for k, v in asdict(certificate).items() if k not in cls._UNSAVED}
        return cls(
            **fields, verified=verified, counted=counted, radius_checked=radius_checked, notes=notes
        )

    def _report(self, checks: Checks) -> Report:
        raise NotImplementedError

    def plot(self) -> Figure:
        """A forest plot of the intervals, as a Matplotlib figure."""
        require_plotting()
        from riskproof.reports.plot import forest

        return forest(self._report(_checks(self)).intervals)

    def save_plot(self, path: StrPath) -> None:
        """Write the plot as PNG, SVG or PDF, by the file's name."""
        require_plotting()
        from riskproof.reports.plot import image

        intervals = self._report(_checks(self)).intervals
        write_atomically(path, image(intervals, plot_format(path)))

    def save_report(self, path: StrPath) -> None:
        """Write one HTML page that holds the report, the plot and the certificate."""
        require_plotting()
        from riskproof.reports.html import page

        write_atomically(path, page(self._report(_checks(self)), self.to_json()))

    def __repr__(self) -> str:
        return render(self._report(_checks(self)))

    def _repr_html_(self) -> str:
        from riskproof.reports.html import notebook

        return notebook(self._report(_checks(self)))


def _checks(result: Outcome) -> Checks:
    return Checks(
        verified=result.verified,
        omission=_omission(result),
        entries=list(_grounds(result)),
        from_table=result.counted and not result.robust,
    )


def _omission(result: Outcome) -> str | None:
    """Lean never sees a radius, and a table of losses does not show at which it was counted."""
    if result.robust is None or result.radius_checked:
        return None
    return (
        "The radius and threshold were not checked. To check them, recount from the models in "
        "Python: riskproof.verify(certificate, data=models, X=X, y=y)"
    )


def _grounds(result: Outcome) -> Iterator[Entry]:
    """What was checked, what is assumed, and how the input was read."""
    yield Entry(
        "Kernel",
        "checked: Lean proved that these bounds follow from the counts"
        if result.verified
        else "not checked (--verify or verify=True asks for the check)",
    )
    if omission := _omission(result):
        yield Entry("Unchecked", omission)
    yield Entry(
        "Assumes",
        "The examples are independent draws from the population of interest, and all candidates "
        "were fixed before seeing them. Lean cannot check that, nor the counts"
        f"{'' if result.counted else ', which are taken as given'}.",
    )
    if result.notes:
        yield Entry("Input", " ".join(result.notes))
