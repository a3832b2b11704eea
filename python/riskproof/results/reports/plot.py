"""The plot of a report's intervals. It needs the `plot` extra."""

import io
import math
import textwrap
import warnings
from collections.abc import Sequence
from itertools import chain

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import CARETLEFTBASE, CARETRIGHTBASE
from matplotlib.ticker import MaxNLocator

from riskproof.messages.text import printable
from riskproof.results.reports.content import (
    Emphasis,
    Findings,
    Interval,
    Panel,
    Section,
    leading,
    short_names,
)
from riskproof.results.reports.curves import against_threshold

NAMED_ROWS = 30
LEADERS = 20
NAME_WIDTH = 40
AXIS_WIDTH = 60
TITLE_WIDTH = 100
ROW_INCHES = 0.25
CROWD_INCHES = 3
ZOOM = 4
STYLES: dict[Emphasis, tuple[str, str]] = {
    # Colours that stay apart for colour-blind readers, and a shape for each.
    "strong": ("#009e73", "D"),
    "adverse": ("#d55e00", "v"),
    "plain": ("#0072b2", "o"),
    "faint": ("#949494", "x"),
}


def forest(findings: Findings) -> Figure:
    """The plot of a report, with a line for each row.

    With many rows, the leaders are named above a strip of them all.
    """
    if findings.curves:
        return against_threshold(findings.curves, _wrapped(findings.title, TITLE_WIDTH))
    strips: list[tuple[Section, Sequence[int]]] = []
    sections = findings.plotted or findings.sections
    for section in sections:
        everyone = range(len(section.table.rows))
        if len(everyone) > NAMED_ROWS:
            strips.append((section, leading(section.table, LEADERS)))
        strips.append((section, everyone))
    heights = [
        CROWD_INCHES if len(places) > NAMED_ROWS else ROW_INCHES * (len(places) + 1)
        for _, places in strips
    ]
    title = _wrapped(findings.title, TITLE_WIDTH)
    height = sum(heights) + 0.85 * len(heights) + 0.4 + ROW_INCHES * len(title.splitlines())
    figure = Figure(figsize=(9, height), layout="constrained")
    if title:
        figure.supxlabel(title, fontsize="medium", parse_math=False, usetex=False)
    columns = max(len(section.panels) for section in sections)
    grid = figure.add_gridspec(len(strips), columns, height_ratios=heights)
    for line, (section, places) in enumerate(strips):
        for column, panel in enumerate(section.panels):
            cell = grid[line, column] if len(section.panels) > 1 else grid[line, :]
            axes = figure.add_subplot(cell)
            _draw(axes, panel, places, [section.table.rows[place].emphasis for place in places])
            if column:
                axes.set_yticks([])
            else:
                _name(axes, section, places)
    used = {row.emphasis for each in findings.plotted or sections[:1] for row in each.table.rows}
    keys = [
        Line2D([], [], color=STYLES[emphasis][0], marker=STYLES[emphasis][1], label=meaning)
        for emphasis, meaning in findings.legend.items()
        if emphasis in used
    ]
    figure.legend(handles=keys, loc="outside upper right", ncols=len(keys), frameon=False)
    return figure


def image(findings: Findings, file_format: str) -> bytes:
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
        forest(findings).savefig(file, format=file_format, dpi=150, metadata=metadata)
    return file.getvalue()


def _wrapped(text: str, width: int) -> str:
    """Text that may hold the user's words, in lines that fit."""
    return textwrap.fill(printable(text), width)


def _name(axes: Axes, section: Section, places: Sequence[int]) -> None:
    """Give a section's plot its title, and name its rows if they are few."""
    title = section.table.title
    rows = section.table.rows
    if len(places) > NAMED_ROWS:
        title += f": all {len(rows):,}"
        axes.set_ylabel("place in the table")
        ticks = MaxNLocator(6, integer=True).tick_values(1, len(rows))
        axes.set_yticks([1, *(tick for tick in ticks if 1 < tick <= len(rows))])
    else:
        if len(places) < len(rows):
            title += f": {len(places)} of {len(rows):,}"
        labels = short_names([rows[place] for place in places], NAME_WIDTH)
        axes.set_yticks(range(1, len(places) + 1), labels, parse_math=False, usetex=False)
        for label, place in zip(axes.get_yticklabels(), places, strict=True):
            if rows[place].emphasis == "strong":
                label.set_fontweight("bold")
    title = _wrapped(title, TITLE_WIDTH)
    axes.set_title(title, loc="left", fontsize="medium", parse_math=False, usetex=False)


def _left_edge(intervals: Sequence[Interval], emphases: Sequence[Emphasis]) -> float:
    """Where to cut the scale, so that distant faint rows do not squeeze the others together."""
    close = (line for line, own in zip(intervals, emphases, strict=True) if own != "faint")
    edge = -ZOOM * max((max(-line.lower, line.upper) for line in close), default=0)
    return edge if min(line.lower for line in intervals) < edge < 0 else -math.inf


def _closed(
    axes: Axes, intervals: Sequence[Interval], target: float | None, emphases: Sequence[Emphasis]
) -> list[Interval]:
    """The intervals, with each infinite end cut off past all else, and an arrowhead drawn there."""
    figures = [x for x in (*chain(*intervals), target) if x is not None and math.isfinite(x)]
    least, most = min(figures, default=0), max(figures, default=0)
    room = (most - least) / 5 or 1
    left, right = least - room, most + room
    for line, (interval, emphasis) in enumerate(zip(intervals, emphases, strict=True), 1):
        if interval.lower == -math.inf:
            axes.plot(left, line, marker=CARETLEFTBASE, color=STYLES[emphasis][0], markersize=7)
        if interval.upper == math.inf:
            axes.plot(right, line, marker=CARETRIGHTBASE, color=STYLES[emphasis][0], markersize=7)
    return [Interval(max(low, left), seen, min(high, right)) for low, seen, high in intervals]


def _draw(axes: Axes, panel: Panel, places: Sequence[int], emphases: Sequence[Emphasis]) -> None:
    """Draw one panel's intervals for the rows in these places."""
    dense = len(places) > NAMED_ROWS
    intervals = _closed(axes, list(map(panel.interval, places)), panel.target, emphases)
    edge = _left_edge(intervals, emphases) if panel.zoomed and not dense else -math.inf
    _draw_intervals(axes, intervals, emphases, edge)
    _set_axes(axes, panel, intervals, edge)


def _draw_intervals(
    axes: Axes, intervals: Sequence[Interval], emphases: Sequence[Emphasis], edge: float
) -> None:
    """Draw a line and a marker for each interval. A marker left of `edge` becomes an arrow."""
    dense = len(intervals) > NAMED_ROWS
    for emphasis, (colour, marker) in reversed(STYLES.items()):
        lines = [line for line, own in enumerate(emphases, 1) if own == emphasis]
        if not lines:
            continue
        lower, observed, upper = zip(*(intervals[n - 1] for n in lines), strict=True)
        marked = not dense or (emphasis == "strong" and len(lines) == 1)
        width = 2 if marked else max(150 / len(intervals), 0.6)
        axes.hlines(
            lines, lower, upper, colour, linewidth=width, rasterized=dense, capstyle="round"
        )
        if marked:
            for shape, inside in ((marker, True), ("<", False)):
                dots = {n: x for n, x in zip(lines, observed, strict=True) if (x >= edge) == inside}
                across = [max(x, edge) for x in dots.values()]
                if across:
                    axes.plot(across, list(dots), shape, color=colour, markersize=5, clip_on=False)
        else:  # a line of no length would not show
            axes.plot(observed, lines, ".", color=colour, markersize=width, rasterized=True)


def _set_axes(axes: Axes, panel: Panel, intervals: Sequence[Interval], edge: float) -> None:
    """Give a panel its scales, its label and its lines of reference."""
    last = max(interval.upper for interval in intervals)
    if edge > -math.inf:
        axes.set_xlim(edge, last - edge / 20)
    if panel.signed:
        axes.axvline(0, color="#333333", linewidth=1, zorder=1)
    if panel.target is not None:
        axes.axvline(panel.target, color="#333333", linewidth=1, linestyle="--", zorder=1)
    if panel.whole:
        ticks = MaxNLocator(integer=True).tick_values(1, last)
        axes.set_xticks([1, *(tick for tick in ticks if 1 < tick <= last)])
        spare = max(0.5, last / 50)
        axes.set_xlim(1 - spare, last + spare)
    else:
        axes.ticklabel_format(axis="x", useOffset=False)
        axes.locator_params(axis="x", nbins=6)
    pad = max(0.6, len(intervals) / 40)
    axes.set_ylim(len(intervals) + pad, 1 - pad)
    axes.set_xlabel(_wrapped(panel.axis, AXIS_WIDTH), parse_math=False, usetex=False)
    axes.grid(axis="x", color="#e6e6e6")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
