"""What a run adds to a certificate of any kind: what was checked, and the ways to show it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from msgspec.structs import asdict

from riskproof import limits
from riskproof.certificate import Envelope
from riskproof.errors import InputError, RiskTooHigh
from riskproof.files import StrPath, write_atomically
from riskproof.reports.content import Entry, Findings, Gate, Report
from riskproof.reports.roles import roles
from riskproof.reports.terminal import render
from riskproof.samplings import sampling_of
from riskproof.text import confidence, counted, quoted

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


class BaseResult(Envelope, frozen=True, kw_only=True):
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
        on_trust: tuple[str, ...] = ()
        """After `verify`, the parts of the certificate that neither Lean nor a recount checked."""

    _UNSAVED: ClassVar[tuple[str, ...]] = (
        *("verified", "counted", "radius_checked", "notes", "on_trust", "replayed"),
        "wanted_gap",
    )
    GATE: ClassVar[str | None] = None
    """The name of the limit that its release gate takes, if it has one."""

    @classmethod
    def of(
        cls,
        certificate: Envelope,
        *,
        verified: bool = False,
        counted: bool = False,
        radius_checked: bool = False,
        notes: tuple[str, ...] = (),
        on_trust: tuple[str, ...] = (),
    ) -> Self:
        """Attach the outcome of a run to a certificate."""
        fields = {k: v for k, v in asdict(certificate).items() if k not in cls._UNSAVED}
        return cls(
            **fields,
            verified=verified,
            counted=counted,
            radius_checked=radius_checked,
            notes=notes,
            on_trust=on_trust,
        )

    # What a kind supplies

    def _findings(self) -> Findings:
        raise NotImplementedError

    def _columns(self) -> Mapping[str, Sequence[object]]:
        raise NotImplementedError

    def gate(self, limit: limits.Number) -> Gate:
        """Whether `require(limit)` passes, and why."""
        raise InputError(f"a {self.kind} has no release gate")

    def _require(self, limit: limits.Number) -> None:
        if not (gate := self.gate(limit)).passed:
            raise RiskTooHigh(gate.reason)

    # The ways to show it

    def to_text(self, *, gate: limits.Number | None = None) -> str:
        """The report as it prints, with the verdict of `require(gate)` if that is given."""
        return render(_report(self, gate))

    def to_markdown(self, *, gate: limits.Number | None = None, source: str | None = None) -> str:
        """The report for a pull request or a job summary. `source` names the input."""
        from riskproof.reports.markdown import document

        return document(_report(self, gate, source))

    def to_frame(self, library: Literal["pandas", "polars", "pyarrow"] = "pandas") -> Any:
        """A row for each candidate, in the input's order. Risks are floats, from 0 to 1."""
        if library not in ("pandas", "polars", "pyarrow"):
            raise InputError(f"library must be pandas, polars or pyarrow, not {quoted(library)}")
        if find_spec(library) is None:
            raise InputError(f'{library} is not installed; install it, or use to_frame("pyarrow")')
        import narwhals

        return narwhals.from_dict(self._columns(), backend=library).to_native()

    def plot(self) -> Figure:
        """A plot of what decided the matter, as a Matplotlib figure."""
        require_plotting()
        from riskproof.reports.plot import forest

        return forest(self._findings())

    def save_plot(self, path: StrPath) -> None:
        """Write the plot as PNG, SVG or PDF, by the file's name."""
        require_plotting()
        from riskproof.reports.plot import image

        write_atomically(path, image(self._findings(), plot_format(path)))

    def save_report(
        self, path: StrPath, *, gate: limits.Number | None = None, source: str | None = None
    ) -> None:
        """Write one HTML page that holds the report, the plot and the certificate.

        It shows the verdict of `require(gate)`, and `source` as the name of the input.
        """
        require_plotting()
        from riskproof.reports.html import page

        write_atomically(path, page(_report(self, gate, source), self.to_json()))

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        from riskproof.reports.html import notebook

        return notebook(_report(self), plotted=find_spec("matplotlib") is not None)


def _report(
    result: BaseResult, gate: limits.Number | None = None, source: str | None = None
) -> Report:
    findings = result._findings()
    conditions = ", ".join(filter(None, [confidence(result.delta), findings.rows]))
    return Report(
        findings=findings,
        preamble=findings.preamble or f"With {conditions}, all of these hold at once:",
        grounds=list(_grounds(result, findings)),
        roles=roles(result.reading),
        gate=None if gate is None else result.gate(gate),
        source=source,
        verified=result.verified,
        omission=_omission(result),
        from_table=result.counted and not result.robust,
    )


def _omission(result: BaseResult) -> str | None:
    """Lean never sees a radius, and a table of losses does not show at which it was counted."""
    if result.robust is None or result.radius_checked:
        return None
    return (
        "The radius and threshold were not checked. To check them, recount from the models in "
        "Python: riskproof.verify(certificate, data=models, X=X, y=y)"
    )


def _grounds(result: BaseResult, findings: Findings) -> Iterator[Entry]:
    """What was measured, what was checked, what is assumed, and how the input was read."""
    sampling = sampling_of(result)
    description, assumption = findings.sampled or (sampling.description(), sampling.assumption())
    if 2 * Fraction(result.delta) > 1:
        yield Entry("Confidence", "delta is the chance of failure: 0.05 gives 95% confidence")
    tried = counted(result.tried, "candidate")
    yield Entry("Sample", f"{description}; {tried} tried; method {result.method}")
    if result.robust:
        yield Entry("Robustness", result.robust.describe())
    yield Entry(
        "Proof",
        "checked: Lean proved that these bounds follow from the counts"
        if result.verified
        else "not checked (--verify or verify=True has Lean check the bounds)",
    )
    if result.on_trust:
        yield Entry("On trust", "; ".join(result.on_trust))
    if omission := _omission(result):
        yield Entry("Unchecked", omission)
    yield Entry(
        "Assumes",
        f"{assumption} Lean cannot check that, nor the counts"
        f"{'' if result.counted else ', which are taken as given'}.",
    )
    if result.notes:
        yield Entry("Race" if result.pool else "Notes", " ".join(result.notes))
