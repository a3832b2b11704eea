"""The forest plot of a certificate's intervals. It needs the `plot` extra."""

import io
import warnings
from collections.abc import Sequence

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from riskproof.certificate import Candidate, Certificate
from riskproof.reports import wording
from riskproof.text import printable, shorten

NAMED_ROWS = 30
LEADERS = 20
ROW_INCHES = 0.25
STYLES = {  # colours that stay apart for colour-blind readers, and a shape for each
    "selected": ("#d55e00", "D"),
    "contender": ("#0072b2", "o"),
    "not a contender": ("#949494", "x"),
}


def forest(certificate: Certificate) -> Figure:
    """One row for each candidate. With many, the leaders are named above a panel of them all."""
    everyone = wording.ranked(certificate)
    crowded = len(everyone) > NAMED_ROWS
    named = wording.ranked(certificate, LEADERS) if crowded else everyone
    heights = [ROW_INCHES * (len(named) + 1), *([3] if crowded else [])]
    figure = Figure(figsize=(9, sum(heights) + 0.6 * len(heights) + 0.6), layout="constrained")
    panels = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]

    _draw(panels[0], certificate, named, width=2)
    labels = [shorten(printable(c.name), 44) for c in named]
    panels[0].set_yticks(range(1, len(named) + 1), labels, parse_math=False, usetex=False)
    panels[0].get_yticklabels()[named.index(certificate.winner)].set_fontweight("bold")
    if crowded:
        panels[0].set_title(f"The leading {len(named)}", loc="left", fontsize="medium")
        _draw(panels[1], certificate, everyone, width=max(150 / len(everyone), 0.6))
        panels[1].set_title(f"All {len(everyone):,}", loc="left", fontsize="medium")
        panels[1].set_ylabel("rank")
        panels[1].yaxis.set_major_locator(MaxNLocator(integer=True))
    confidence = wording.confidence(certificate.delta)
    panels[-1].set_xlabel(f"{wording.risk(certificate)}: all intervals hold with {confidence}")
    keys = [Line2D([], [], color=c, marker=m, label=role) for role, (c, m) in STYLES.items()]
    figure.legend(handles=keys, loc="outside upper right", ncols=len(keys), frameon=False)
    return figure


def image(certificate: Certificate, file_format: str) -> bytes:
    """The plot as the bytes of a file. In SVG, names stay text for the viewer's fonts to draw."""
    file = io.BytesIO()
    style = matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "riskproof"})
    with style, warnings.catch_warnings():
        metadata = None
        if file_format == "svg":
            metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
            warnings.filterwarnings(
                "ignore", "Glyph .* missing|Matplotlib currently does not support"
            )
        forest(certificate).savefig(file, format=file_format, dpi=150, metadata=metadata)
    return file.getvalue()


def _draw(axes: Axes, certificate: Certificate, shown: Sequence[Candidate], width: float) -> None:
    roles = dict.fromkeys(certificate.contenders, "contender") | {certificate.selected: "selected"}
    for role, (colour, marker) in reversed(STYLES.items()):
        group = {
            r: c for r, c in enumerate(shown, 1) if roles.get(c.name, "not a contender") == role
        }
        ranks, candidates = list(group), group.values()
        lower, upper = [float(c.lower) for c in candidates], [float(c.upper) for c in candidates]
        selected, dense = role == "selected", len(shown) > NAMED_ROWS
        axes.hlines(
            ranks, lower, upper, colour, linewidth=2 if selected else width, rasterized=dense
        )
        if selected or not dense:
            observed = [float(c.errors) / certificate.examples for c in candidates]
            axes.plot(observed, ranks, marker, color=colour, markersize=5, clip_on=False)
    pad = max(0.6, len(shown) / 40)
    axes.set_ylim(len(shown) + pad, 1 - pad)
    axes.set_xlim(max(axes.get_xlim()[0], 0), min(axes.get_xlim()[1], 1))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", color="#e6e6e6")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
