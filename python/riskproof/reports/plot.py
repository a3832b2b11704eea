"""The forest plot of a report's intervals. It needs the `plot` extra."""

import io
import warnings
from collections.abc import Sequence

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from riskproof.reports.content import Emphasis, Interval, Intervals, leading
from riskproof.text import printable, shorten

NAMED_ROWS = 30
LEADERS = 20
ROW_INCHES = 0.25
STYLES: dict[Emphasis, tuple[str, str]] = {
    # Colours that stay apart for colour-blind readers, and a shape for each.
    "strong": ("#d55e00", "D"),
    "plain": ("#0072b2", "o"),
    "faint": ("#949494", "x"),
}


def forest(intervals: Intervals) -> Figure:
    """One row for each candidate. With many, the leaders are named above a panel of them all."""
    everyone = intervals.rows
    crowded = len(everyone) > NAMED_ROWS
    named = leading(everyone, LEADERS) if crowded else everyone
    heights = [ROW_INCHES * (len(named) + 1), *([3] if crowded else [])]
    figure = Figure(figsize=(9, sum(heights) + 0.6 * len(heights) + 0.6), layout="constrained")
    panels = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]

    _draw(panels[0], named, width=2)
    labels = [shorten(printable(row.name), 44) for row in named]
    panels[0].set_yticks(range(1, len(named) + 1), labels, parse_math=False, usetex=False)
    for label, row in zip(panels[0].get_yticklabels(), named, strict=True):
        if row.emphasis == "strong":
            label.set_fontweight("bold")
    if crowded:
        panels[0].set_title(f"The leading {len(named)}", loc="left", fontsize="medium")
        _draw(panels[1], everyone, width=max(150 / len(everyone), 0.6))
        panels[1].set_title(f"All {len(everyone):,}", loc="left", fontsize="medium")
        panels[1].set_ylabel("rank")
        panels[1].yaxis.set_major_locator(MaxNLocator(integer=True))
    panels[-1].set_xlabel(intervals.axis)
    keys = [
        Line2D([], [], color=STYLES[emphasis][0], marker=STYLES[emphasis][1], label=meaning)
        for emphasis, meaning in intervals.legend.items()
    ]
    figure.legend(handles=keys, loc="outside upper right", ncols=len(keys), frameon=False)
    return figure


def image(intervals: Intervals, file_format: str) -> bytes:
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
        forest(intervals).savefig(file, format=file_format, dpi=150, metadata=metadata)
    return file.getvalue()


def _draw(axes: Axes, shown: Sequence[Interval], width: float) -> None:
    for emphasis, (colour, marker) in reversed(STYLES.items()):
        group = {rank: row for rank, row in enumerate(shown, 1) if row.emphasis == emphasis}
        ranks, rows = list(group), group.values()
        lower, upper = [row.lower for row in rows], [row.upper for row in rows]
        strong, dense = emphasis == "strong", len(shown) > NAMED_ROWS
        axes.hlines(ranks, lower, upper, colour, linewidth=2 if strong else width, rasterized=dense)
        if strong or not dense:
            observed = [row.observed for row in rows]
            axes.plot(observed, ranks, marker, color=colour, markersize=5, clip_on=False)
    pad = max(0.6, len(shown) / 40)
    axes.set_ylim(len(shown) + pad, 1 - pad)
    axes.set_xlim(max(axes.get_xlim()[0], 0), min(axes.get_xlim()[1], 1))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", color="#e6e6e6")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
