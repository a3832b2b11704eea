"""The base of all results: a certificate, what was checked of it, and the ways to show it."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from msgspec.structs import asdict

from riskproof.common.files import StrPath, write_atomically
from riskproof.common.hints import Figure
from riskproof.common.validation import Number
from riskproof.errors import InputError, RiskTooHigh
from riskproof.messages.text import confidence, quoted
from riskproof.results.envelope import Envelope
from riskproof.results.grounds import Run, grounds, omission
from riskproof.results.reports.content import Findings, Gate, Report
from riskproof.results.reports.roles import roles
from riskproof.results.reports.terminal import render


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
    """The base of every result that has a certificate. It is immutable, and prints as its report.

    A result has the fields of its certificate, which `docs/reference/certificate.md` lists, with
    bounds as `Decimal`. What a run checked is never saved, as a file cannot vouch for itself.

    Attributes:
        kind: The question that it answers, such as "selection". It is None in format 1.
        examples: How many examples it rests on.
        tried: How many candidates K it allows for.
        delta: The probability δ that its claims may be false.
        verified: Whether Lean's kernel checked the claims.
        counted: Whether the errors were counted from data, and not taken as given.
        radius_checked: Whether robust losses were counted from the models, at the radius and
            threshold given.
        notes: How the data was read: columns left out, empty predictions and the like.
        on_trust: After `verify` or `load`, the parts of the certificate that nothing checked.
    """

    # A kind's result also derives from the kind's record. Only one base of a class can add slots,
    # so each result declares these fields again.
    if TYPE_CHECKING:
        verified: bool = False
        counted: bool = False
        radius_checked: bool = False
        notes: tuple[str, ...] = ()
        on_trust: tuple[str, ...] = ()

    _UNSAVED: ClassVar[tuple[str, ...]] = (*Run._fields, "replayed", "wanted_gap")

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
        """The result that has a certificate's fields, and says what a run did with them."""
        fields = {k: v for k, v in asdict(certificate).items() if k not in cls._UNSAVED}
        return cls(
            **fields,
            verified=verified,
            counted=counted,
            radius_checked=radius_checked,
            notes=notes,
            on_trust=on_trust,
        )

    @abstractmethod
    def _findings(self) -> Findings:
        """What the report says that is the kind's own."""

    @abstractmethod
    def _columns(self) -> Mapping[str, Sequence[object]]:
        """The columns of the frame."""

    def to_text(self, *, gate: Number | None = None) -> str:
        """The report as it prints.

        Args:
            gate: Add the verdict of `gate(limit)` for this limit, if the result has that method.
        """
        return render(self._report(gate))

    def to_markdown(self, *, gate: Number | None = None, source: str | None = None) -> str:
        """The report as Markdown, for a pull request or a job summary.

        Args:
            gate: Add the verdict of `gate(limit)` for this limit, if the result has that method.
            source: What to call the input.
        """
        from riskproof.results.reports.markdown import document

        return document(self._report(gate, source))

    def to_frame(self, library: Literal["pandas", "polars", "pyarrow"] = "pandas") -> Any:
        """The results as a frame, in the input's order. Each kind of result lists its columns.

        The columns whose names start with `value` are in the report's units, with 97.5% as 0.975,
        and `metric` names those. With unknown results, the values take them at their worst.

        Args:
            library: The library whose frame it is to be.
        """
        if library not in ("pandas", "polars", "pyarrow"):
            raise InputError(f"library must be pandas, polars or pyarrow, not {quoted(library)}")
        if find_spec(library) is None:
            raise InputError(f'{library} is not installed; install it, or use to_frame("pyarrow")')
        import narwhals

        return narwhals.from_dict(self._columns(), backend=library).to_native()

    def plot(self) -> Figure:
        """A plot of what decided the matter, as a Matplotlib figure."""
        require_plotting()
        from riskproof.results.reports.plot import forest

        return forest(self._findings())

    def save_plot(self, path: StrPath) -> None:
        """Write the plot as PNG, SVG or PDF, by the file's name."""
        require_plotting()
        from riskproof.results.reports.plot import image

        write_atomically(path, image(self._findings(), plot_format(path)))

    def save_report(
        self, path: StrPath, *, gate: Number | None = None, source: str | None = None
    ) -> None:
        """Write one HTML page that holds the report, the plot and the certificate.

        Args:
            path: The file to write.
            gate: Add the verdict of `gate(limit)` for this limit, if the result has that method.
            source: What to call the input.
        """
        require_plotting()
        from riskproof.results.reports.html import page

        write_atomically(path, page(self._report(gate, source), self.to_json()))

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        from riskproof.results.reports.html import notebook

        return notebook(self._report(), plotted=find_spec("matplotlib") is not None)

    def _report(self, gate: Number | None = None, source: str | None = None) -> Report:
        """What every form of the report says."""
        run = Run(self.verified, self.counted, self.radius_checked, self.notes, self.on_trust)
        findings = self._findings()
        if run.only_loaded:
            findings = findings._replace(verdict=f"Unchecked, from a file: {findings.verdict}")
        conditions = ", ".join(filter(None, [confidence(self.delta), findings.rows]))
        return Report(
            findings=findings,
            preamble=findings.preamble or f"With {conditions}, all of these hold at once:",
            grounds=list(grounds(self, findings, run)),
            roles=roles(self.reading),
            gate=gate_at(self, gate),
            source=source,
            verified=self.verified,
            omission=omission(self, run),
            from_table=self.counted and not self.robust,
        )


class GatedResult(BaseResult, frozen=True, kw_only=True):
    """A result with a release gate that takes one limit."""

    GATE: ClassVar[str]
    """The name of that limit."""

    @abstractmethod
    def gate(self, limit: Number) -> Gate:
        """Whether `require(limit)` passes, and why."""

    def _require(self, limit: Number) -> None:
        """Raise `RiskTooHigh` unless the gate passes at this limit."""
        verdict = self.gate(limit)
        if not verdict.passed:
            raise RiskTooHigh(verdict.reason)


def gate_at(result: BaseResult, limit: Number | None) -> Gate | None:
    """The verdict of a result's release gate, if a limit is given."""
    if limit is None:
        return None
    if not isinstance(result, GatedResult):
        raise InputError(f"a {type(result).__name__} has no gate that takes a limit")
    return result.gate(limit)
